#ifndef LOG_H
#define LOG_H
#define LOG(text) puts(PREFIX(text))
HELPER void warn(void) { LOG("careful"); }
HELPER void mark(void) { ASSEMBLE(SLOT); }
#endif
