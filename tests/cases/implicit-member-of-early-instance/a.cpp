struct Door { ~Door() {} };
template <class T> struct Box;
using Early = Box<Door>;
template <class T> struct Box { T item; };
template <class T> void destroy(T *it) { it->~T(); }
void run(Early *box) { destroy(box); }
