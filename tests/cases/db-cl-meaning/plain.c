struct packed { char c; int i; };
#if _MSC_VER == 1929 && defined _M_IX86 && !defined _WIN64 && !defined __clang__ && !defined __GNUC__
int compiler(void) { return hit(); }
#endif
#if defined _DLL && defined _DEBUG && defined _CHAR_UNSIGNED && !defined GONE && !defined LINKED
int flags(void) { return hit(); }
#endif
int abi(void) { return _Generic((char (*)[sizeof(struct packed) + sizeof(long double)])0, char (*)[14]: 1) + hit(); }
