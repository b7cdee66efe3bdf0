int load(_Atomic(int) *) { return 1; }
int load(_Atomic(long) *) { return 2; }
_Atomic(int) small;
_Atomic(long) large;
int first() { return load(&small); }
int second() { return load(&large); }
