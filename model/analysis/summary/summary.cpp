#include "model/analysis/summary/summary.h"

#include "model/analysis/summary/number_summary.h"
#include "model/analysis/summary/value_counts.h"

#include <variant>

namespace tensorscope {

struct SummaryBuilder::State {
    DType dtype;
    SummaryOptions options;
    std::uint64_t values = 0;
    std::variant<std::monostate, NumberSummary<float>, NumberSummary<double>, NumberSummary<std::int64_t>,
                 NumberSummary<std::uint64_t>>
        numbers;
    std::optional<ValueCounts> counts;

    template <typename Visit>
    void withNumbers(Visit visit)
    {
        if (isNumeric(dtype))
            withWorkingType(dtype, [&]<typename T>(T) { visit(std::get<NumberSummary<T>>(numbers)); });
    }
};

SummaryBuilder::SummaryBuilder(DType dtype, const SummaryOptions& options)
    : m_state(std::make_unique<State>(State{dtype, options}))
{
    if (isNumeric(dtype))
        withWorkingType(dtype, [&]<typename T>(T) { m_state->numbers.emplace<NumberSummary<T>>(options); });
    if (options.commonest > 0 && (isInteger(dtype) || dtype == DType::String))
        m_state->counts.emplace();
}

SummaryBuilder::SummaryBuilder(SummaryBuilder&&) noexcept = default;
SummaryBuilder& SummaryBuilder::operator=(SummaryBuilder&&) noexcept = default;
SummaryBuilder::~SummaryBuilder() = default;

void SummaryBuilder::add(Values values)
{
    std::optional<ValueCounts>& counts = m_state->counts;
    m_state->values += values.size;
    if (counts && values.dtype == DType::String)
        counts->add(values.strings());
    m_state->withNumbers([&]<typename T>(NumberSummary<T>& numbers) {
        forEachBlock<T>(values, [&](std::span<const T> block) {
            numbers.add(block);
            if (counts)
                counts->add(valuesOf(DType::UInt64, block).template as<std::uint64_t>());
        });
    });
}

void SummaryBuilder::merge(const SummaryBuilder& other)
{
    m_state->values += other.m_state->values;
    m_state->withNumbers([&]<typename T>(NumberSummary<T>& numbers) {
        numbers.merge(std::get<NumberSummary<T>>(other.m_state->numbers));
    });
    if (m_state->counts && other.m_state->counts)
        m_state->counts->merge(*other.m_state->counts);
}

Summary SummaryBuilder::summary() const
{
    Summary summary{m_state->dtype, m_state->values};
    m_state->withNumbers([&](const auto& numbers) { summary.numbers = numbers.figures(m_state->options); });
    if (m_state->counts)
        summary.counts = m_state->counts->figures(m_state->dtype, m_state->options);
    return summary;
}

} // namespace tensorscope
