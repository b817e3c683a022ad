add_executable(fuzz_readers fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE test_support codecs_table)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
