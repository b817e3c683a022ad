find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg Multimedia Test)
find_package(QCustomPlotQt6 REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Snappy REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(absl REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(roaring REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(GIF REQUIRED)
find_package(TIFF REQUIRED)
find_library(HIGHWAYHASH_LIBRARY highwayhash REQUIRED)
find_path(FLATBUFFERS_HEADERS flatbuffers/flatbuffers.h REQUIRED) # Only its builder is used, which needs no library.

find_package(PkgConfig REQUIRED)
foreach(module blosc gmp hdf5 libbrotlidec libisal libwebp libxxhash libzstd re2 sndfile)
    pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${module})
    # RE2's description asks for -std=c++11.
    set_property(TARGET PkgConfig::${module} PROPERTY INTERFACE_COMPILE_OPTIONS "")
endforeach()

# oneTBB has a function called emit.
add_compile_definitions(QT_NO_EMIT QCUSTOMPLOT_USE_LIBRARY)
