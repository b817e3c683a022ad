tensorscope_layer(model_view PRECOMPILED model_headers USES model_analysis PRIVATE PkgConfig::re2)
