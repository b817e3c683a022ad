tensorscope_module(hdf5 AS_PROGRAM USES PkgConfig::hdf5 nlohmann_json::nlohmann_json)
# It limits its own memory, which a sanitizer's shadow would not fit in.
target_compile_options(hdf5_module PRIVATE -fno-sanitize=all)
target_link_options(hdf5_module PRIVATE -fno-sanitize=all)
