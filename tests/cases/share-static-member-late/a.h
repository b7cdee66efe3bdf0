#ifndef A_H
#define A_H
namespace lib {
struct Item { Item() {} int size; };
template <class T> struct Box { static T value; };
template <class T> T Box<T>::value{};
}
#endif
