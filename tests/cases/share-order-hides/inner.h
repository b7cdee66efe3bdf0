#ifndef INNER_H
#define INNER_H
namespace app { const int limit = 2; }
#endif
