refscope_library(questions refscope_history PkgConfig::JSONC)
