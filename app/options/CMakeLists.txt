tensorscope_layer(options PRECOMPILED model_headers USES model_view CLI11::CLI11)
