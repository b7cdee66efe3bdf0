#pragma once
struct No { static const bool value = false; void put() {} };
struct Yes { static const bool value = true; void put() {} };
template <class T> T &&make();
template <class...> using Void = void;
struct Key {};
template <class T> struct is_small : No {};
template <class T> constexpr bool fits() { return is_small<T>::value; }
template <bool> struct Pick : No {};
template <> struct Pick<true> : Yes {};
template <class T> struct Store : Pick<fits<T>()> {};
