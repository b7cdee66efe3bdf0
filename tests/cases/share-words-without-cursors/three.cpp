#include "hw.h"
using namespace hw;
namespace app { alignas(line) int three; }
template <class T> void put(typename Port<T>::word);
