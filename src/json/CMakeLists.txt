refscope_library(json refscope_query PkgConfig::JSONC)
