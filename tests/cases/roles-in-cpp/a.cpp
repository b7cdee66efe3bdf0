struct Text { Text &operator=(int); Text &operator+=(int); int size() const; };
struct Note {
    int count;
    Text text;
    Note() : count(0) {}
    void set() { count = 1; }
    int get() const { return this->count; }
    void assign() { text = 1; }
    void append() { text += 1; }
    int size() { return text.size(); }
};
int Note::*member = &Note::count;
template <class T> struct Cell {
    T value;
    void put(T t) { value = t; }
    T peek() { return value; }
};
template <class T> void reset(T &t) { t.count = 0; }
void run(Note note) { reset(note); }
