#include <memory>
#include <string>
#include <vector>
struct Part {
    Part(int) {}
    Part(int, int) {}
    Part(const char *) {}
    Part(double) {}
    operator std::string() const { return {}; }
    int weight() const { return 1; }
};
template <> struct std::hash<Part> { size_t operator()(const Part &) const { return 0; } };
int run() {
    auto one = std::make_unique<Part>(1);
    auto two = std::make_shared<Part>(1, 2);
    std::vector<Part> parts;
    parts.emplace_back("x");
    std::string text = *one;
    for (const auto &part : parts)
        part.weight();
    return two->weight();
}
