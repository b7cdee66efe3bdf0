#if __INCLUDE_LEVEL__ == 1
void own() { get(); }
#endif
