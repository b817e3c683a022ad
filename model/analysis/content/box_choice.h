#pragma once

#include "model/analysis/content/boxes.h"

namespace tensorscope {

/// Where the user says that the boxes are.
struct BoxChoice {
    std::vector<std::string> coordinates; ///< One column, four, or none for no boxes.
    BoxFormat format;

    /// From "XMIN,YMIN,XMAX,YMAX", "COLUMN" or "none", then any of ":xyxy", ":yxyx", ":xywh" and of ":pixels",
    /// ":relative". Throws Error.
    static BoxChoice parse(std::string_view text);
    std::string text() const;
    bool operator==(const BoxChoice&) const = default;
};

/// The user's choices, with whatever they leave open taken from the convention that the columns follow.
std::optional<BoxColumns> findBoxColumns(const std::vector<std::string>& columns, const ColumnHints& hints,
                                         const std::optional<BoxChoice>& choice, const std::string& classes);

} // namespace tensorscope
