export module shop;
export import :cart;
export import money;
import :ledger;
export Cents checkout(const Cart &cart);
