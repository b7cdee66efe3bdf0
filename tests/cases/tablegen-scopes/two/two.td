include "common.td"
def R0 : Reg<7>;
multiclass Both<Reg r> { def _x { Reg Of = r; } }
defm Use : Both<R0>;
