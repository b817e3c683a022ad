#pragma once

#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// Sorts the values of one column into a few numbered classes.
class ValueClasses {
public:
    using Class = std::uint16_t;

    /// One for each of the summary's commonest values, in their order, and a last one for all others.
    static ValueClasses ofCommonest(const Summary& summary, std::size_t most);
    /// Rising stretches of about equal weight, and a last one for NaN. The summary must have kept its distribution.
    static ValueClasses ofQuantiles(const Summary& summary, std::size_t most);

    std::size_t size() const { return m_size; }
    bool isOrdered() const { return m_isOrdered; }
    std::vector<Class> classify(Values values) const;

private:
    std::size_t m_size = 0;
    bool m_isOrdered = false;
    std::vector<double> m_starts; ///< Of each stretch but the first.
    absl::flat_hash_map<std::uint64_t, Class> m_byKey;
};

} // namespace tensorscope
