tensorscope_layer(model_analysis PRECOMPILED model_headers
    USES model_formats pictures_table
    PRIVATE Eigen3::Eigen PkgConfig::gmp PkgConfig::re2)
