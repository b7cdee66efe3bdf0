refscope_library(git refscope_base)
