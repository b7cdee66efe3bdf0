#pragma once
#include "mode.h"
template <class E, class = typename enable_if<is_flag<E>::value>::type>
E operator|(E, E);
