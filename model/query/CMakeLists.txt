tensorscope_layer(model_query PRECOMPILED model_headers
    USES model_view
    PRIVATE PkgConfig::re2)
