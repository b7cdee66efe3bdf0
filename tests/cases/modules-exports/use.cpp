#include "base.h"
import tools.kit;
struct Bolt { int heft() { return kit::limit; } };
int use(kit::Light auto tiny, Base base)
{
    Bolt bolt;
    total = first.weight + base.id;
    return kit::weigh(bolt) + count() + later(kit::SMALL) + tiny;
}
int main() { return use('a', {}); }
