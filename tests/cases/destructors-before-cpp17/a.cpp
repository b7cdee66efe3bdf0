struct Door { Door(); Door(const Door &); ~Door(); };
Door make() { return Door(); }
Door *keep() { return new Door(make()); }
void drop() { make(); }
void hold() { Door door = make(); }
void take(Door);
void pass() { take(make()); }
