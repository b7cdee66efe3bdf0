refscope_library(text refscope_base)
