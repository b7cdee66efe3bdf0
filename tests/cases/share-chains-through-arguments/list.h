#pragma once
template <class T> struct Item { int size; };
template <class T> struct Key { int size; };
template <class T> struct List {
    struct Cursor { T &operator*(); T *operator->(); };
    Cursor begin();
    T &front();
    T &operator[](int);
};
template <class K, class V> struct Entry { K key; V value; V *operator->(); };
template <class A, class B> using ListOfSecond = List<B>;
template <class T> struct Queue : List<Item<T>> {};
template <class Base> struct Logged : Base {};
