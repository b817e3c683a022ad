tensorscope_layer(model_loader PRECOMPILED qt_headers USES model_export Qt6::Gui)
set_target_properties(model_loader PROPERTIES AUTOMOC ON)
