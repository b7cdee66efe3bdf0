#pragma once
template <class T> struct Info {};
template <class T> struct Info<T *> { bool operator!() const { return false; } };
template <class T> struct Idle {};
template <class T> struct Idle<T *> { bool operator!() const { return false; } };
template <class T> struct Range {};
using Pointers = Info<int *>;
Range<Pointers> *all();
