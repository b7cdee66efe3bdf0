#include "list.h"
template <class T> void visit(ListOfSecond<Key<T>, Item<T>> list, Queue<T> queue, Logged<Key<T>> key) {
    list.front().size;
    queue.front().size;
    key.size;
}
