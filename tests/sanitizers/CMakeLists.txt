add_library(qt_handovers OBJECT qt_handovers.cpp)
target_link_libraries(qt_handovers PRIVATE Qt6::Core)
target_compile_options(qt_handovers PRIVATE -fno-sanitize=thread)
foreach(program tensorscope window_tests)
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:qt_handovers>)
    target_link_options(${program} PRIVATE
        LINKER:--wrap=_ZN11QThreadPool5startESt8functionIFvvEEi
        LINKER:--wrap=_ZN11QThreadPool11waitForDoneEi
        LINKER:--wrap=_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
endforeach()
