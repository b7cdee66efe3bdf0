#ifndef API_H
#define API_H
int plain(void);
#ifdef EXTRA
int extra(void);
#endif
#endif
