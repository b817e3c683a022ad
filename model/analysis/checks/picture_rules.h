#pragma once

#include "model/analysis/checks/rule.h"
#include "model/analysis/content/boxes.h"

#include <mutex>

namespace tensorscope {

/// Objects to pictures, and learns on the way which columns are of pictures and which sizes belong to them.
class PictureRules {
public:
    /// For any core.
    void check(const ColumnHints& hints, const Batch& batch, Objections& objections);

    // These are for when all records have been checked.

    bool isOfPictures(const std::string& column) const;
    /// Whether such a column also has bytes that are no picture, or empty ones where a picture has to be.
    bool hasOtherBytes(const std::string& column) const;
    /// Many columns, such as masks, leave a value empty where there is no picture.
    bool mayBeEmpty(const std::string& column) const;
    /// Takes back what was said of columns that only looked like pictures, and of sizes that are another picture's.
    void withdrawFalseAlarms(FindingsByKey& findings) const;

private:
    struct Census {
        std::uint64_t pictures = 0;
        std::uint64_t empty = 0;
        std::uint64_t others = 0;
        std::uint64_t ofStatedSize = 0;
        std::uint64_t ofOtherSize = 0;
        std::uint64_t rejected = 0;
        std::uint64_t rawFrames = 0;
        std::uint64_t blankInColour = 0; ///< Neither black nor white.
        std::string widthColumn;

        void merge(const Census& other);
    };

    static void checkPicture(std::string_view bytes, const Batch& batch, Row row, const std::string& column,
                             Census& census, Objections& objections);
    static void checkRawFrames(const Column& column, const ColumnHint* hint, Census& census, Objections& objections);
    static void noteBlank(std::optional<int> level, Row row, const std::string& column, Census& census,
                          Objections& objections);
    bool ownsItsSize(const std::string& column) const;

    std::mutex m_mutex;
    std::map<std::string, Census> m_columns;
};

/// `columns` must be settled.
void objectToBoxes(const BoxColumns& columns, const Batch& batch, Objections& objections);

} // namespace tensorscope
