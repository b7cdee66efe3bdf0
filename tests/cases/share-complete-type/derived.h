#ifndef DERIVED_H
#define DERIVED_H
struct Derived : Base {};
#endif
