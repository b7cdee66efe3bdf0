refscope_library(driver refscope_cache refscope_front refscope_plan refscope_shards refscope_toolchain
                  PkgConfig::JSONC)
