extern "C" __declspec(dllimport) int __stdcall shared(unsigned __int64);
