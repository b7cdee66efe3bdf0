#pragma once
#ifdef WITH_MODULES
import shop;
#else
import absent;
#endif
