refscope_library(compdb refscope_facts PkgConfig::JSONC)
