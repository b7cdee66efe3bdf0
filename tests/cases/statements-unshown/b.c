int of_int(double), of_long(double), of_rest(double);
int pick(long n)
{
    return _Generic(n, int: of_int, long: of_long, default: of_rest)(1);
}
