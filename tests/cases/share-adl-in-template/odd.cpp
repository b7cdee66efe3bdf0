#include "run.h"
void odd() { run(app::Task()); }
