refscope_library(base PkgConfig::ZSTD PkgConfig::XXHASH Threads::Threads)
