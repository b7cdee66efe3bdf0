#pragma once
struct No { static const bool value = false; void put() {} };
struct Yes { static const bool value = true; void put() {} };
template <class T> T &&make();
template <class...> using Void = void;
struct Late;
template <class T, class = void> struct Store : No {};
template <class T> struct Store<T, Void<decltype(show(make<T>()))>> : Yes {};
