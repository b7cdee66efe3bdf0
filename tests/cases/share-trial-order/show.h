#pragma once
void show(int);
