set(TENSORSCOPE_COMMON_HEADERS
    <algorithm> <filesystem> <functional> <map> <mutex> <optional> <span> <string> <variant> <vector>
    <absl/container/flat_hash_map.h> <absl/container/inlined_vector.h> <fmt/format.h> <nlohmann/json.hpp>
    CACHE INTERNAL "")
tensorscope_precompiled(model_headers HEADERS ${TENSORSCOPE_COMMON_HEADERS} USES fmt::fmt)

tensorscope_precompiled(qt_headers HEADERS ${TENSORSCOPE_COMMON_HEADERS} <QAbstractItemModel> <QImage> <QTimer>
                        USES fmt::fmt Qt6::Gui)

foreach(layer io data formats analysis view query export loader items)
    add_subdirectory(${layer})
endforeach()
