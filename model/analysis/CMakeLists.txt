tensorscope_layer(model_analysis PRECOMPILED model_headers
    USES model_formats Qt6::Gui
    PRIVATE hwy::hwy PkgConfig::sndfile PkgConfig::re2)
