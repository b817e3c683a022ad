#pragma once

#include "model/loader/records/column_catalogue.h"
#include "model/loader/records/reading_result.h"

namespace tensorscope {

/// The boxes to draw on pictures: where they are, and what their numbers mean.
class BoxesResult : public Result {
    Q_OBJECT

public:
    BoxesResult(const ReadingResult& reading, const ColumnCatalogue& columns, Activity& activity);

    const std::optional<BoxColumns>& columns() const { return m_settled; }

private:
    void refresh() override;

    const ReadingResult& m_reading;
    const ColumnCatalogue& m_catalogue;
    std::optional<BoxColumns> m_found;
    std::optional<BoxColumns> m_settled;
};

} // namespace tensorscope
