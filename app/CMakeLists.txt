add_subdirectory(cli)

add_executable(tscope tscope_main.cpp)
target_link_libraries(tscope PRIVATE cli)
