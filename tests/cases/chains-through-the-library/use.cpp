#include <map>
#include <memory>
#include <vector>
template <class T> struct Item { int second; };
template <class T> struct Key { int second; };
template <class T> void visit(std::vector<Item<T>> items, std::map<Key<T>, Item<T>> map,
                              std::vector<std::shared_ptr<Item<T>>> shared, std::unique_ptr<Item<T>> own) {
    items[0].second;
    for (auto &item : items) item.second;
    shared.front()->second;
    own->second;
    own.get()->second;
    map[{}].second;
    map.begin()->second;
}
