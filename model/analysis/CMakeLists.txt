tensorscope_layer(model_analysis PRECOMPILED model_headers
    USES model_formats Qt6::Gui
    PRIVATE hwy::hwy PkgConfig::sndfile PkgConfig::re2)
# Sanitizers keep the loops that ask for vectors from getting them.
target_compile_options(model_analysis PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
