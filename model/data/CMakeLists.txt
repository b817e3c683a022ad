tensorscope_layer(model_data PRECOMPILED model_headers
    USES model_io simd_table absl::btree absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::int128 absl::str_format absl::strings
         nlohmann_json::nlohmann_json roaring::roaring TBB::tbb
    PRIVATE PkgConfig::re2)
