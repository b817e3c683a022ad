file(GLOB definitions CONFIGURE_DEPENDS *.proto)
set(generated ${PROJECT_BINARY_DIR}/generated)
foreach(definition ${definitions})
    cmake_path(GET definition STEM name)
    list(APPEND sources ${generated}/proto/${name}.pb.cc ${generated}/proto/${name}.pb.h)
endforeach()

file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${sources} DEPENDS ${definitions} VERBATIM
    COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR} --cpp_out=${generated} ${definitions})

add_library(messages STATIC ${sources})
target_include_directories(messages SYSTEM PUBLIC ${generated})
target_link_libraries(messages PUBLIC protobuf::libprotobuf)
target_compile_options(messages PRIVATE -w)
target_precompile_headers(messages PRIVATE <google/protobuf/message.h> <google/protobuf/map_field_inl.h>
                          <google/protobuf/map_entry.h> <google/protobuf/wire_format.h>)
set_target_properties(messages PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
