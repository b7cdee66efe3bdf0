struct Door { Door(); Door(int); Door(const Door &); ~Door(); int width; Door twin() const; void swing(); };
Door make();
Door &find();
void take(const Door &);
Door front;
extern Door back;
void locals() { Door door; }
void statics() { static Door door; }
void arrays() { Door doors[2][3]; }
void by_value(Door door) {}
void declared_only(Door door);
void by_reference(Door &door, Door *other) { Door &same = find(); find(); }
void discarded() { make(); }
void converted() { take(3); }
int measured() { return make().width; }
void extended() { const Door &door = make(); }
Door returned() { return make(); }
Door *allocated() { return new Door(make()); }
using Made = decltype(make());
unsigned size = sizeof(make());
void caught() { try {} catch (Door door) {} }
void captured(Door &door) { auto copy = [door] {}; }
void pointed(Door (*maker)(), Door &(*finder)()) {
    maker();
    finder();
}
#define GUARD Door guard
void guarded() { GUARD; }
void Door::swing() { this->twin(); }
template <class T> void generic() { T object; }
void instantiate() { generic<Door>(); }
void freed(Door *doors) { delete[] doors; }
struct Pair { Door door; int number; };
void bound(Pair &pair) { auto [door, number] = pair; }
void listed() { Pair{1, 2}; }
