#pragma once
template <class T> struct Peer { void look() {} };
template <class T> class Box {
    friend void open(Box &);
    friend void fill(Box<T> *, const T &);
    friend void Peer<T>::look();
};
