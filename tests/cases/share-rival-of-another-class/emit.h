#pragma once
struct Text { Text(const char *); };
void emit(const Text &);
