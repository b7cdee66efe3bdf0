#pragma once
void put(int);
