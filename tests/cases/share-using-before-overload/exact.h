#pragma once
namespace api { void put(int); }
