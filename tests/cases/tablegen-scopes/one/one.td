include "common.td"
def R0 : Reg<0>;
defvar width = 4;
defvar idle = 1;
foreach i = [1, 2] in
  def R#i : Reg<!mul(i, width)>;
def All { list<int> Numbers = !foreach(r, [R0, R1], r.Number); }
def Map : Mapping { let FilterClass = "Tagged"; }
/* R0 /* nested */ R0 */
