#pragma once
struct Key {};
template <class T> struct is_small { static const bool value = false; };
template <bool> struct Chosen { void put() {} };
template <> struct Chosen<true> { void put() {} };
template <class T> struct Store : Chosen<is_small<T>::value> {};
