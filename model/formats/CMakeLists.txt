tensorscope_layer(model_formats PRECOMPILED model_headers
    USES model_data messages
    PRIVATE codecs_table hdf5_table PkgConfig::re2)
