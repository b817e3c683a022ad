tensorscope_layer(model_query PRECOMPILED model_headers
    USES model_analysis
    PRIVATE PkgConfig::re2)
