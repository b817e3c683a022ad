tensorscope_layer(cli PRECOMPILED model_headers USES model_export PRIVATE options)
set_property(SOURCE arguments.cpp PROPERTY COMPILE_DEFINITIONS TENSORSCOPE_VERSION="${PROJECT_VERSION}")
