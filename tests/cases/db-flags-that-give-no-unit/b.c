int from_b(void) { return FROM_FILE; }
