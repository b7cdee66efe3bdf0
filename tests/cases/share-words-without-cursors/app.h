#pragma once
namespace app { constexpr int line = 16; }
