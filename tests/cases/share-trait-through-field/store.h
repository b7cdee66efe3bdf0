#pragma once
struct No { static const bool value = false; void put() {} };
struct Yes { static const bool value = true; void put() {} };
template <class T> T &&make();
template <class...> using Void = void;
struct Key {};
template <class T> struct is_small : No {};
struct Row { Key key; };
template <class T> struct Store : is_small<decltype(T::key)> {};
