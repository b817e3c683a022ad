tensorscope_layer(model_data PRECOMPILED model_headers
    USES model_io absl::btree absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings
         nlohmann_json::nlohmann_json roaring::roaring TBB::tbb
    PRIVATE Qt6::Core hwy::hwy)
