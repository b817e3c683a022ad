tensorscope_layer(model_items PRECOMPILED qt_headers USES model_loader PRIVATE PkgConfig::sndfile)
set_target_properties(model_items PROPERTIES AUTOMOC ON)
