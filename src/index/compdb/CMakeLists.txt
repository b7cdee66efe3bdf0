refscope_library(compdb refscope_facts refscope_git refscope_text PkgConfig::JSONC)
