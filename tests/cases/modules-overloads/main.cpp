import log;
import std;
enum { EOF };
int main()
{
    std::vector<int> sizes{EOF};
    show(1);
    trace('a');
    Box box(1.5F);
    trace(2L);
    return box.value + wide(sizes.front());
}
