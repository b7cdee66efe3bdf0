#pragma once
namespace api { void put(long); }
