int start(int);
int start(long);
#define EACH(all) for (int seen = start(1); int one : all)
#define ON(value) switch (int base = start(2L); value)
int sum(int (&all)[2], int key)
{
    EACH(all) key += seen + one;
    ON(key) { default: key += base; }
    switch (start(3); int next = key) { default: key += next; }
    switch (int plain = key) { default: return plain; }
}
