tensorscope_layer(model_io PRECOMPILED model_headers
    USES fmt::fmt
    PRIVATE absl::strings ${CMAKE_DL_LIBS} PkgConfig::libisal PkgConfig::libxxhash Snappy::snappy ZLIB::ZLIB)
set_property(SOURCE module.cpp PROPERTY COMPILE_DEFINITIONS TENSORSCOPE_MODULES="../${TENSORSCOPE_MODULE_FOLDER}")
