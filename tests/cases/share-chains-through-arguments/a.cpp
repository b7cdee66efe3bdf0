#include "list.h"
template <class T> void visit(List<Item<T>> list, Entry<Key<T>, Item<T>> entry) {
    list.front().size;
    list[0].size;
    list.begin()->size;
    entry.value.size;
    entry->size;
    for (const auto &item : list) item.size;
    auto *first = &list.front(); first->size;
    auto copy = *first; copy.size;
    entry.key.size;
    auto sum = list.front() + entry; sum.size;
}
