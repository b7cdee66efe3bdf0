import log;
import std;
enum { EOF };
int main()
{
    std::vector<int> sizes{EOF};
    show(1);
    trace('a');
    return wide(sizes.front());
}
