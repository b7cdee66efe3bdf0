package wrap
// void wrap(void) { from_go(); }
import "C"
// after_import() is not called.
