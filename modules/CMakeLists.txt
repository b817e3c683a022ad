add_subdirectory(codecs)
add_subdirectory(hdf5)
add_subdirectory(pictures)
add_subdirectory(simd)
