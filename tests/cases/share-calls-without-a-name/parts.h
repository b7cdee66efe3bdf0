#pragma once
struct Key { ~Key() {} bool operator==(const Key &) const { return true; } };
struct Pair { Key key; friend bool operator==(const Pair &, const Pair &) = default; };
struct Idle { Key key; bool operator==(const Idle &) const = default; };
template <class Base> struct Logged : Base { ~Logged() {} };
template <class T> struct Box;
template <class T> int open(Box<T> &);
