cmake_minimum_required(VERSION 4.4)
project(Tensorscope VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Browser for TensorFlow's records, checkpoints and snapshots")

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(proto)
add_subdirectory(modules)
add_subdirectory(model)
add_subdirectory(views)
add_subdirectory(app)

enable_testing()
add_subdirectory(tests)
add_subdirectory(packaging)
