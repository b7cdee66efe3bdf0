#include <utility>
#include <vector>
using Hook = void (*)();
void fixed(); void skipped(); void chosen(); void queued();
template <Hook hook> void run() { hook(); }
void sink(Hook, Hook second) { second(); }
template <class... All> void forward(All... all) { sink(all...); }
void start() { run<fixed>(); forward(skipped, chosen); }

std::vector<Hook> queue;
void post() { queue.push_back(queued); }
void drain() { std::vector<Hook> now; now.swap(queue); now[0](); }
void flush() { std::vector<Hook> now; std::swap(queue, now); now[0](); }

struct Shape { virtual void draw(); };
struct Square : Shape { void draw() override; };
void paint(Shape *shape) { auto method = &Shape::draw; (shape->*method)(); }
