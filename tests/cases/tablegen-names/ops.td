multiclass Pair {
  def _a : Op<1>;
}
let Size = 2 in
defm ADD : Pair;
defvar width = ADD_a.Size;
