refscope_library(names refscope_host)
