#pragma once
struct No { static const bool value = false; void put() {} };
struct Yes { static const bool value = true; void put() {} };
template <class T> T &&make();
template <class...> using Void = void;
struct Base {};
struct Late;
Yes test(Base *);
No test(...);
template <class T> struct Store : decltype(test(make<T>())) {};
