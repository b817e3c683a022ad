tensorscope_layer(model_analysis PRECOMPILED model_headers
    USES model_formats pictures_table
    PRIVATE PkgConfig::gmp PkgConfig::re2)
