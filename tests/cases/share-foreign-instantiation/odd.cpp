#include "run.h"
struct Job { void start() {} };
void odd() { run(Job()); }
