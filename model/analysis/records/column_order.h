#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// The order in which columns are shown and written: the format's own where it has one, else natural order.
class ColumnOrder {
public:
    explicit ColumnOrder(const std::vector<std::string>& first);

    bool operator()(std::string_view left, std::string_view right) const;
    bool operator()(const ColumnKey& left, const ColumnKey& right) const;

    /// A batch's columns in this order.
    std::vector<const Column*> sorted(const Batch& batch) const;

private:
    std::map<std::string, std::size_t, std::less<>> m_ranks;
};

} // namespace tensorscope
