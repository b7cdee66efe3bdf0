#pragma once
namespace hw {
constexpr int line = 64;
struct Bus { static constexpr int width = 8; };
template <class T> struct Port : Bus { using word = T; };
}
