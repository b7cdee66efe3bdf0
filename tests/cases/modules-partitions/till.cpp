import "price.h";
import <price.h>;
import shop;
Cents till() { return PRICE + tax(); }
