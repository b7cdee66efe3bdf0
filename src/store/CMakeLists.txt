pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.34)
refscope_library(store refscope_facts refscope_text PkgConfig::SQLITE)
