class Op<int size> {
  int Size = size;
}
class Spare;
