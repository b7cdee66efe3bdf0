pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

refscope_library(http refscope_pages PkgConfig::MICROHTTPD PkgConfig::ZLIB)
