struct Item { bool operator!() const { return 1; } };
void check(Item item)
{
#ifdef DEBUG
    if (!item) return;
#endif
}
