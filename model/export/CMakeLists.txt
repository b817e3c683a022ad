tensorscope_layer(model_export PRECOMPILED model_headers USES model_query PRIVATE PkgConfig::re2)
