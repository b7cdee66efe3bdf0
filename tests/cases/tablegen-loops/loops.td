class Op<int size = 0, int cost = 1> { int Weight = !add(size, cost); }
def i8; def i16; defvar alias = i8;
foreach type = [i8, i16] in def load_#type : Op<"cost" = 2>;
foreach even = !range(2, 7, 2) in def R#even;
foreach low = !range(2) in def S#low;
foreach other = [alias] in def T#other;
def Talias; def R3; def S2;
defvar all = [load_i16, R6, R3, S1, S2, Talias];
