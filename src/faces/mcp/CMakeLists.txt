refscope_library(mcp refscope_rpc)
