# Each *_test.cpp is one Qt Test class and one CTest test. They share two programs, since linking is slow.
function(tensorscope_tests program)
    cmake_parse_arguments(PARSE_ARGV 1 tests "" "PRECOMPILED" "FILES;USES")
    add_executable(${program} ${tests_FILES})
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    target_link_libraries(${program} PRIVATE test_support ${tests_USES})
    target_precompile_headers(${program} REUSE_FROM ${tests_PRECOMPILED})
    list(FILTER tests_FILES INCLUDE REGEX "_test\\.cpp$")
    foreach(file ${tests_FILES})
        cmake_path(GET file STEM name)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 900)
    endforeach()
endfunction()

add_library(test_support STATIC support/files.cpp support/pictures.cpp support/registry.cpp support/training_files.cpp)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF) # Other programs bring their own main().
tensorscope_publish_headers(test_support PUBLIC)
target_link_libraries(test_support PUBLIC model_export Qt6::Test Qt6::Widgets PRIVATE ZLIB::ZLIB Snappy::snappy)
target_compile_definitions(test_support PRIVATE TENSORSCOPE_ROOT="${PROJECT_SOURCE_DIR}")

tensorscope_precompiled(test_headers HEADERS ${TENSORSCOPE_COMMON_HEADERS} <random> <QTest> <QProcess> USES fmt::fmt Qt6::Test Qt6::Widgets)

file(GLOB_RECURSE model_files CONFIGURE_DEPENDS model/*.cpp)
tensorscope_tests(model_tests FILES ${model_files} USES model_items hwy::hwy PRECOMPILED test_headers)
add_dependencies(model_tests tscope)

file(GLOB_RECURSE window_files CONFIGURE_DEPENDS app/window/*.cpp)
tensorscope_tests(window_tests FILES ${window_files} support/driver.cpp USES window PRECOMPILED widget_headers)
add_dependencies(window_tests tensorscope tscope)

add_executable(window_benchmark benchmarks/window_benchmark.cpp support/driver.cpp)
target_link_libraries(window_benchmark PRIVATE test_support window)
target_precompile_headers(window_benchmark REUSE_FROM widget_headers)

file(GLOB command_files CONFIGURE_DEPENDS app/cli/*_test.py)
foreach(file ${command_files})
    cmake_path(GET file STEM name)
    add_test(NAME ${name} COMMAND python3 -B ${file} $<TARGET_FILE:tscope>)
endforeach()
add_test(NAME manual_examples COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/manual/run_examples.py $<TARGET_FILE:tscope>)

if(TENSORSCOPE_FUZZERS)
    add_subdirectory(fuzz)
endif()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    add_subdirectory(sanitizers)
endif()
