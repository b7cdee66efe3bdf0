module shop:ledger;
int entries;
void record(int amount);
