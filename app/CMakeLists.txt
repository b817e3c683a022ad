add_subdirectory(options)
add_subdirectory(cli)
add_subdirectory(window)

add_executable(tscope tscope_main.cpp)
target_link_libraries(tscope PRIVATE cli)

add_executable(tensorscope tensorscope_main.cpp)
target_link_libraries(tensorscope PRIVATE window options)
target_compile_definitions(tensorscope PRIVATE TENSORSCOPE_VERSION="${PROJECT_VERSION}")

get_property(modules GLOBAL PROPERTY TENSORSCOPE_MODULES)
add_dependencies(tscope ${modules})
add_dependencies(tensorscope ${modules})
