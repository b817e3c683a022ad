tensorscope_layer(model_io PRECOMPILED model_headers
    USES fmt::fmt
    PRIVATE Qt6::Core PkgConfig::libisal PkgConfig::libxxhash Snappy::snappy ZLIB::ZLIB)
