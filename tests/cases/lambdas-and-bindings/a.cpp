struct Point { int x, y; };
int helper() { return 1; }
int run(int seed, Point point) {
    int total = 0;
    auto add = [&total, step = seed](int by) {
        total += by + step + helper();
    };
    add(1);
    auto [left, right] = point;
    auto copy = [=] { return seed; };
    auto late = [&alias = total, made = helper(), seed] { return alias + made; };
    if (int found = copy(); found)
        return left;
    return right;
}
