struct Base { virtual void run(); virtual ~Base(); };
struct Job : Base {
    void run() override {}
    ~Job() {}
    void pending() {}
    void spare() {}
};
template <class T> void never(T t) { t.pending(); }
