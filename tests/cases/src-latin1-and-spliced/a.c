/* café */ int plain;
int caf\u00e9;
int lon\
ger;
int read(void) { return "éè"[0] + plain; }
int wide(void) { return cafÃ©; }
int escaped(void) { return caf\u00e9; }
int whole(void) { return longer; }
int broken(void) { return pla\
in; }
