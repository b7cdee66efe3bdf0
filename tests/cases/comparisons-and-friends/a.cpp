struct Key;
struct Vault {
    friend struct Key;
    friend int peek(const Vault &);
    friend bool operator==(const Vault &, const Vault &) { return true; }
    int operator<=>(const Vault &) const { return 0; }
    template <class T> friend struct Agent;
};
struct Key { void turn(); };
struct Door { friend void Key::turn(); friend Vault; };
template <class T> struct Agent {};
int peek(const Vault &) { return 0; }
constexpr bool safe() { return true; }
int base() { return 1; }
struct Options { int size = base(); };
void open(int size = base()) noexcept(safe());
bool run(Vault a, Vault b) {
    open();
    bool differ = a != b;
    bool less = a < b;
    return differ && less && peek(a);
}
