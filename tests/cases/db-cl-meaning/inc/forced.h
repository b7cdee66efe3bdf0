int hit(void);
