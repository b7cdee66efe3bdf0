struct Range { int *begin(); int *end(); void spare() {} };
int *Range::begin() { return nullptr; }
int *Range::end() { return nullptr; }
struct Mutex { void lock() {} };
struct Sink { using value_type = int; };
enum class Fault { none };
int make_error_code(Fault) { return 0; }
#ifdef OTHER
void f() { for (int i : Range()) std::lock_guard<Mutex> guard(m); std::back_inserter(Sink()); }
std::error_code code = Fault::none;
#endif
