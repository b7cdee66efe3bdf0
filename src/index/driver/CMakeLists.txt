refscope_library(driver refscope_cache refscope_plan refscope_shards refscope_tablegen
                 PkgConfig::JSONC)
