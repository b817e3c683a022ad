#include "model/analysis/relations/value_classes.h"

#include "model/analysis/summary/value_keys.h"

namespace tensorscope {

ValueClasses ValueClasses::ofCommonest(const Summary& summary, std::size_t most)
{
    ValueClasses classes;
    const std::vector<CommonValue>& commonest = summary.counts.value().commonest;
    for (const CommonValue& value : std::span(commonest).first(std::min(most, commonest.size()))) {
        const std::uint64_t key = summary.dtype == DType::String ? keyOfString(value.text)
                                                                 : absl::Int128Low64(value.number.floor().integer());
        classes.m_byKey.emplace(key, static_cast<Class>(classes.m_size++));
    }
    ++classes.m_size;
    return classes;
}

ValueClasses ValueClasses::ofQuantiles(const Summary& summary, std::size_t most)
{
    ValueClasses classes;
    classes.m_isOrdered = true;
    const NumberFigures& numbers = summary.numbers.value();
    const std::uint64_t weight = numbers.distribution.size() <= most ? 1 : numbers.finite / most + 1;
    std::uint64_t held = 0;
    for (const Bucket<Number>& bucket : numbers.distribution) {
        if (held >= weight || (held > 0 && bucket.count >= weight)) { // A common value, such as 0, stands alone.
            classes.m_starts.push_back(static_cast<double>(bucket.low));
            held = 0;
        }
        held += bucket.count;
    }
    classes.m_size = classes.m_starts.size() + 2;
    return classes;
}

std::vector<ValueClasses::Class> ValueClasses::classify(Values values) const
{
    std::vector<Class> classes;
    classes.reserve(values.size);
    const auto last = static_cast<Class>(m_size - 1);
    const auto addByKey = [&](std::uint64_t key) {
        const auto found = m_byKey.find(key);
        classes.push_back(found == m_byKey.end() ? last : found->second);
    };
    if (m_isOrdered) {
        forEachBlock<double>(values, [&](std::span<const double> block) {
            for (const double item : block) {
                // Counting takes no branch, where a search would mispredict most of its own.
                const auto below = std::ranges::count_if(m_starts, [item](double start) { return start <= item; });
                classes.push_back(std::isnan(item) ? last : static_cast<Class>(below));
            }
        });
    } else if (values.dtype == DType::String) {
        for (const std::string_view string : values.strings())
            addByKey(keyOfString(string));
    } else {
        forEachBlock<std::int64_t>(values, [&](std::span<const std::int64_t> block) {
            for (const std::int64_t item : block)
                addByKey(static_cast<std::uint64_t>(item));
        });
    }
    return classes;
}

} // namespace tensorscope
