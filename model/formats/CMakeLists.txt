tensorscope_layer(model_formats PRECOMPILED model_headers
    USES model_data messages
    PRIVATE PkgConfig::re2)
