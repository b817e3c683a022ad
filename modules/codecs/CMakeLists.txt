tensorscope_module(codecs USES PkgConfig::blosc PkgConfig::libbrotlidec PkgConfig::libzstd ${HIGHWAYHASH_LIBRARY})
