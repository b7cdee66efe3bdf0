refscope_library(lsp refscope_rpc)
