set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Qt needs -fPIC, and a precompiled header is shared only between targets whose flags agree.
add_compile_options(-fPIC -fvisibility=hidden -pipe -fopenmp-simd)
add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Werror)
# Designated initializers leave out members on purpose.
add_compile_options(-Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 raises these falsely inside the standard library's inlined code.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow -Wno-stringop-overread
                        -Wno-array-bounds)
else()
    # Clang finds deprecated calls inside GCC 12's library, and names that only unity builds put in one scope.
    add_compile_options(-Wno-deprecated-declarations -Wno-shadow)
    # Sanitizers keep the loops that ask for vectors from getting them.
    add_compile_options(-Wno-pass-failed)
endif()
add_link_options(LINKER:--as-needed)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
