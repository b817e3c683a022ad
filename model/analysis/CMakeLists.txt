tensorscope_layer(model_analysis PRECOMPILED model_headers
    USES model_formats pictures_table
    PRIVATE hwy::hwy hwy::hwy_contrib PkgConfig::gmp PkgConfig::re2)
