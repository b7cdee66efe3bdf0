int operator"" _spaced(unsigned long long) { return 1; }
int operator""_text(const char *, decltype(sizeof 0)) { return 2; }
int operator""_text(char) { return 3; }
template <char...> int operator""_digits() { return 4; }
int operator""_real(long double) { return 5; }
int a = 1_spaced;
int b = "one" "two"_text;
int c = 'c'_text;
int d = 0x1F_digits;
int e = 1.5e3_real;
int f = operator""_real(2);
int g = R"(raw)"_text;
#define TEN 10_spaced
int h = TEN;
