tensorscope_layer(options PRECOMPILED model_headers USES model_view CLI11::CLI11)
# The parser's templates are slow to compile and run once.
target_compile_options(options PRIVATE -O1)
