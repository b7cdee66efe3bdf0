#pragma once
struct Key {};
bool operator==(Key, long);
