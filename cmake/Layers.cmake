# Declares the current folder, with its subfolders, as one layer of the architecture.
#
# The project's root is on no include path. Each layer publishes a tree that holds a link to its own folder and nothing
# else, so including from a layer that is not under USES fails to compile.
function(tensorscope_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "PRECOMPILED" "USES;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${name} STATIC ${sources})
    tensorscope_publish_headers(${name} PUBLIC)
    target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
    if(layer_PRECOMPILED)
        target_precompile_headers(${name} REUSE_FROM ${layer_PRECOMPILED})
    endif()
endfunction()

function(tensorscope_publish_headers target scope)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    set(tree ${PROJECT_BINARY_DIR}/include/${target})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${tree}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${tree}/${folder} SYMBOLIC)
    target_include_directories(${target} ${scope} ${tree})
endfunction()

# Declares a precompiled header that several targets share.
function(tensorscope_precompiled name)
    cmake_parse_arguments(PARSE_ARGV 1 shared "" "" "HEADERS;USES")
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE ${shared_USES})
    target_precompile_headers(${name} PRIVATE ${shared_HEADERS})
endfunction()

# Where modules lie, from the folder above the programs.
set(TENSORSCOPE_MODULE_FOLDER lib/tensorscope)
set(CMAKE_INSTALL_RPATH $ORIGIN/../${TENSORSCOPE_MODULE_FOLDER})

# Declares the current folder as a library that is loaded on first use. It shares no code with the programs, which see
# only its header, through the target NAME_table. AS_PROGRAM makes it a process of its own, for a library that damaged
# input can crash.
function(tensorscope_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "AS_PROGRAM" "" "USES")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${name}_table INTERFACE)
    tensorscope_publish_headers(${name}_table INTERFACE)
    if(module_AS_PROGRAM)
        add_executable(${name}_module ${sources})
    else()
        add_library(${name}_module MODULE ${sources})
    endif()
    target_link_libraries(${name}_module PRIVATE ${name}_table ${module_USES})
    target_link_options(${name}_module PRIVATE LINKER:--push-state,--no-as-needed,-lc,--pop-state) # Debian asks for it.
    set_target_properties(${name}_module PROPERTIES PREFIX "" OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TENSORSCOPE_MODULE_FOLDER}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TENSORSCOPE_MODULE_FOLDER})
    install(TARGETS ${name}_module DESTINATION ${TENSORSCOPE_MODULE_FOLDER})
    set_property(GLOBAL APPEND PROPERTY TENSORSCOPE_MODULES ${name}_module)
endfunction()
