#pragma once
struct Handle { int id; };
int index(const char *text);
int size(int count);
