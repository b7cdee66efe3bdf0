LDFLAGS += -uforced
