tensorscope_precompiled(widget_headers HEADERS ${TENSORSCOPE_COMMON_HEADERS} <QtWidgets> <qcustomplot.h>
                        USES fmt::fmt Qt6::Widgets Qt6::PrintSupport)

tensorscope_layer(views PRECOMPILED widget_headers
    USES model_items Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg Qt6::Multimedia)
set_target_properties(views PROPERTIES AUTOMOC ON)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(views icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
