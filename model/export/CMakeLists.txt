tensorscope_layer(model_export PRECOMPILED model_headers
    USES model_query
    PRIVATE codecs_table PkgConfig::re2)
target_include_directories(model_export SYSTEM PRIVATE ${FLATBUFFERS_HEADERS})
