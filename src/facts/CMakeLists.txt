refscope_library(facts refscope_base)
