pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.32)
refscope_library(query refscope_store PkgConfig::PCRE2)
