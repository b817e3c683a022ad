#pragma once

#include "model/analysis/checks/finding.h"
#include "model/data/batch.h"
#include <cmath>

namespace tensorscope {

/// Values of a column that do not belong with the rest.
struct StrayValues {
    CheckId id;
    std::string message; ///< It goes on from "3 records have".
    std::string where;
    std::function<bool(double)> includes;
};

/// The range of a column of single numbers, with a draw from them that tells where most lie. The draw depends only on
/// the records' numbers, not on the order of adding.
class ValueSpread {
public:
    void add(const Column& column, std::span<const RecordOrigin> records);
    void merge(const ValueSpread& other);

    std::vector<StrayValues> strays(const ColumnKey& column) const;

private:
    struct Draw {
        std::uint64_t lot;
        double value;
    };

    void thin();

    std::vector<Draw> m_draws;
    std::uint64_t m_highestLot = ~std::uint64_t{0};
    std::uint64_t m_count = 0;
    double m_min = HUGE_VAL;
    double m_max = -HUGE_VAL;
};

} // namespace tensorscope
