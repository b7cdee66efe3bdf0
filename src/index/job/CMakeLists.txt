refscope_library(job refscope_facts)
