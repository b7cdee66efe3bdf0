refscope_library(indexer refscope_compdb refscope_prelude refscope_link refscope_tablegen
                 PkgConfig::JSONC)
