#pragma once
void put(long);
