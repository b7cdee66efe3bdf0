#pragma once
struct No { static const bool value = false; void put() {} };
struct Yes { static const bool value = true; void put() {} };
template <class T> T &&make();
template <class...> using Void = void;
struct Key {};
template <class T> struct is_small : No {};
Key key_of(int);
template <class T> using KeyOf = decltype(key_of(make<T>()));
template <class T> struct Store : is_small<KeyOf<T>> {};
