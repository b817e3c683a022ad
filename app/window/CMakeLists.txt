# Nothing refers to a pane, which registers itself, so the linker must be told to keep them all.
tensorscope_layer(window PRECOMPILED widget_headers USES "$<LINK_LIBRARY:WHOLE_ARCHIVE,views>")
set_target_properties(window PROPERTIES AUTOMOC ON)

# Relative to the program, so that a build and an installation under any prefix both find them.
file(RELATIVE_PATH samples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tensorscope/samples)
set_property(SOURCE preferences.cpp PROPERTY COMPILE_DEFINITIONS TENSORSCOPE_SAMPLES="${samples}")
cmake_path(SET link NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${samples})
cmake_path(GET link PARENT_PATH folder)
file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/samples ${link} SYMBOLIC)
