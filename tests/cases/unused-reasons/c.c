void shared(void) {}
