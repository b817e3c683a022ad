set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
    message(FATAL_ERROR "Tensorscope needs GCC ${oldest_GNU} or Clang ${oldest_Clang}. ${CMAKE_CXX_COMPILER} is version "
                        "${CMAKE_CXX_COMPILER_VERSION}. Name another with CXX, in an empty build folder.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and looking for them reads every file twice.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Qt needs -fPIC, and a precompiled header is shared only between targets whose flags agree.
add_compile_options(-fPIC -fvisibility=hidden -pipe -fopenmp-simd)
add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Werror)
# Designated initializers leave out members on purpose.
add_compile_options(-Wno-missing-field-initializers)
# Debian's Abseil includes <ciso646>, which the standard library warns of.
add_compile_options(-Wno-cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC raises these falsely inside the standard library's inlined code.
    add_compile_options(-Wno-maybe-uninitialized -Wno-stringop-overflow -Wno-stringop-overread -Wno-array-bounds
                        -Wno-free-nonheap-object)
    # In a unity build it takes every source file for a header.
    add_compile_options(-Wno-subobject-linkage)
else()
    # Left to itself, Clang takes the standard library of the system's GCC, which may be too old.
    find_program(GCC g++ REQUIRED)
    execute_process(COMMAND ${GCC} -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
    cmake_path(GET libgcc PARENT_PATH gcc_folder)
    add_compile_options(--gcc-install-dir=${gcc_folder})
    add_link_options(--gcc-install-dir=${gcc_folder})
    # Clang finds deprecated calls inside Debian's libraries, and names that only unity builds put in one scope.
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
