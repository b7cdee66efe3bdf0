module shop;
import :ledger;
struct Receipt { int lines; };
static int rate() { return 2; }
void record(int amount) { entries += amount; }
Cents checkout(const Cart &cart)
{
    record(rate());
    return cart.sum;
}
