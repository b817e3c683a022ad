add_subdirectory(pictures)
add_subdirectory(simd)
