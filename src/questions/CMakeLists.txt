refscope_library(questions refscope_git refscope_query PkgConfig::JSONC)
