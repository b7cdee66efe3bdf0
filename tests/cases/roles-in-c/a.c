struct inner { int depth; };
struct item { int count; int cells[4]; int *next; struct inner in; };
int total, table[4], *cursor;
void take(int *);
void run(struct item *p, struct item v) {
    total = 1;
    total += 2;
    (total)++;
    take(&total);
    table[total] = 0;
    *cursor = 1;
    cursor[1] = 1;
    p->count = 1;
    v.in.depth = 2;
    p->next[0] = p->cells[1];
    p->cells[2] = 3;
    __asm__("" : "=r"(total));
    take(table);
    __asm__("" : [old] "=r"(v.count), [sum] "+r"(total) : [step] "r"(cursor));
}
