class Op { list<int> Costs = []; int append = 0; }
class Use<Op op>;
multiclass Pair {
  def _r : Op;
  def _i : Op;
}
defm ADD : Pair;
defm SLL : Pair;
foreach n = 0-1 in def R#n : Op;
def : Use<ADD_r>;
def : Use<SLL_r>;
def : Use<SLL_i>;
def : Use<SLL_r>;
def : Use<R0>;
def : Use<R1>;
def Late : Op { let append Costs = [1]; }
let prepend Costs = [2], append = 1 in
def Early : Op { let append = 2; }
def Last : Use<Early>;
