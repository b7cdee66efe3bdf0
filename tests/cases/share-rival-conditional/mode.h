#pragma once
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
enum Mode { READ, WRITE };
template <class E> struct is_flag { static const bool value = false; };
template <> struct is_flag<Mode> { static const bool value = true; };
