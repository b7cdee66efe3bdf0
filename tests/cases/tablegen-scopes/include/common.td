class Reg<int n, int spare = 0> { int Number = n; }
class Tagged;
class Mapping { string FilterClass = ""; }
