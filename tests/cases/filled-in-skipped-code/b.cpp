struct Braced { int one; };
struct Returned { int two; };
class Made { int three; public: Made(int) {} };
Returned make()
{
#ifdef OTHER
    Braced braced{1};
    Made made{3};
    return {2};
#else
    return make();
#endif
}
