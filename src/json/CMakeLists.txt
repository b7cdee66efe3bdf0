refscope_library(json refscope_query refscope_request PkgConfig::JSONC)
