# What `cmake --install` puts under a prefix, and the .deb that the target `package` makes of it.

find_program(GZIP gzip REQUIRED)

# Installs a text with its @VARIABLES@ filled in, compressed as Debian asks.
function(tensorscope_install_compressed file destination)
    configure_file(${file} ${file} @ONLY)
    execute_process(COMMAND ${GZIP} --best --no-name --keep --force ${CMAKE_CURRENT_BINARY_DIR}/${file}
                    COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file}.gz DESTINATION ${destination})
endfunction()

set(data ${CMAKE_INSTALL_DATADIR})
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/tensorscope)

foreach(program tensorscope tscope)
    install(TARGETS ${program})
    tensorscope_install_compressed(man/${program}.1 ${CMAKE_INSTALL_MANDIR}/man1)
    # Bash loads a completion by the name of its program.
    install(FILES completion/tscope.bash DESTINATION ${data}/bash-completion/completions RENAME ${program})
endforeach()

# The compiler may be newer than the system's C++ runtime. Its own then goes with the programs, and serves Qt as well.
foreach(runtime libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime} OUTPUT_VARIABLE found
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(REAL_PATH ${found} found)
    if(NOT found MATCHES "^(/usr)?/lib")
        execute_process(COMMAND ${CMAKE_STRIP} --strip-unneeded -o ${CMAKE_CURRENT_BINARY_DIR}/${runtime} ${found}
                        COMMAND_ERROR_IS_FATAL ANY)
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${runtime} DESTINATION ${TENSORSCOPE_MODULE_FOLDER})
    endif()
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/samples DESTINATION ${data}/tensorscope
        PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/tensorscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES desktop/tensorscope.desktop DESTINATION ${data}/applications)
install(FILES desktop/tensorscope.mime.xml DESTINATION ${data}/mime/packages RENAME tensorscope.xml)
install(FILES desktop/org.example.tensorscope.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES debian/copyright DESTINATION ${documents})
install(FILES debian/lintian-overrides DESTINATION ${data}/lintian/overrides RENAME tensorscope)
tensorscope_install_compressed(debian/changelog ${documents})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tensorscope)
set(CPACK_PACKAGE_CONTACT "Tensorscope developers <tensorscope@example.org>")
set(CPACK_PACKAGE_DESCRIPTION
"Tensorscope opens TFRecord and ArrayRecord data sets, checkpoints, event logs,
tf.data snapshots, and Keras, PyTorch, GGUF, Orbax, TFLite and ONNX models,
without TensorFlow or Python. It filters records, plots
distributions, finds damage and faulty values, compares two sources and
exports a selection.

The package holds the window, tensorscope, and the command line, tscope.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Whatever the builder's umask is.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, qt6-image-formats-plugins, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, qt6-wayland")
include(CPack)
