import files;
struct Handle;
int index;
struct Row { int index; };
long size(Row row) { return row.index + index; }
int main()
{
    Handle *handle = nullptr;
    index = close(handle) + c_open() + depth + io::count();
    return size(Row{}) + int(Mode::READ) + sizeof(Shared);
}
