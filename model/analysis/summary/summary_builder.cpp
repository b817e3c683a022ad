#include "model/analysis/summary/summary_builder.h"

#include "model/analysis/summary/bucket_split.h"
#include "model/analysis/summary/number_summary.h"
#include "model/analysis/summary/value_counts.h"

namespace tensorscope {
namespace {

/// One of these for the working type of a numeric dtype, and nothing for any other.
template <template <typename> class Part>
using ByWorkingType = std::variant<std::monostate, Part<float>, Part<double>, Part<std::int64_t>, Part<std::uint64_t>>;

template <typename T>
struct Numbers {
    NumberSummary<T> summary;
    std::optional<Buckets<T>> buckets; ///< Set once all values are in.

    Buckets<T> currentBuckets(const std::optional<ValueCounts>& counts) const
    {
        if constexpr (std::is_integral_v<T>) {
            if (counts && counts->isExact())
                return counts->buckets<T>();
        }
        return summary.buckets();
    }
};

template <typename Variant, typename Visit>
void visitNumeric(Variant& variant, Visit visit)
{
    const auto visitUnlessEmpty = [&]<typename Part>(Part& part) {
        if constexpr (!std::is_same_v<std::remove_const_t<Part>, std::monostate>)
            visit(part);
    };
    std::visit(visitUnlessEmpty, variant);
}

template <typename T>
std::span<const std::uint64_t> bitsOfIntegers(std::span<const T> block)
{
    return valuesOf(DType::UInt64, block).template as<std::uint64_t>();
}

} // namespace

struct Refinement::State {
    ByWorkingType<BucketSplit> split;
    Recount recount;
};

Refinement::Refinement(const State& state) : m_state(std::make_unique<State>(state)) {}

Refinement::Refinement(const Refinement& other) : Refinement(*other.m_state) {}

Refinement& Refinement::operator=(const Refinement& other)
{
    *m_state = *other.m_state;
    return *this;
}

Refinement::~Refinement() = default;

void Refinement::add(Values values)
{
    Recount& recount = m_state->recount;
    if (values.dtype == DType::String)
        recount.add(values.strings());
    visitNumeric(m_state->split, [&]<typename T>(BucketSplit<T>& split) {
        forEachBlock<T>(values, [&](std::span<const T> block) {
            if (split.isNeeded())
                split.add(block);
            if (recount.isNeeded())
                recount.add(bitsOfIntegers(block));
        });
    });
}

void Refinement::merge(const Refinement& other)
{
    m_state->recount.merge(other.m_state->recount);
    visitNumeric(m_state->split, [&]<typename T>(BucketSplit<T>& split) {
        split.merge(std::get<BucketSplit<T>>(other.m_state->split));
    });
}

struct SummaryBuilder::State {
    DType dtype;
    SummaryOptions options;
    std::uint64_t values = 0;
    bool isOfHistograms = false;
    ByWorkingType<Numbers> numbers;
    std::optional<ValueCounts> counts;
    std::optional<Recount> recount;
};

SummaryBuilder::SummaryBuilder(DType dtype, const SummaryOptions& options)
    : m_state(std::make_unique<State>(State{dtype, options}))
{
    if (isNumeric(dtype))
        withWorkingType(dtype, [&]<typename T>(T) { m_state->numbers = Numbers<T>{{dtype, options}}; });
    if (options.hasDistribution && (isInteger(dtype) || dtype == DType::String))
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
    visitNumeric(m_state->numbers, [&]<typename T>(Numbers<T>& numbers) {
        forEachBlock<T>(values, [&](std::span<const T> block) {
            numbers.summary.add(block);
            if (counts)
                counts->add(bitsOfIntegers(block));
        });
    });
}

void SummaryBuilder::addSpread(double low, double high, std::uint64_t count)
{
    m_state->values += count;
    m_state->isOfHistograms = true;
    std::get<Numbers<double>>(m_state->numbers).summary.addSpread(low, high, count);
}

void SummaryBuilder::merge(const SummaryBuilder& other)
{
    m_state->values += other.m_state->values;
    m_state->isOfHistograms |= other.m_state->isOfHistograms;
    visitNumeric(m_state->numbers, [&]<typename T>(Numbers<T>& numbers) {
        numbers.summary.merge(std::get<Numbers<T>>(other.m_state->numbers).summary);
    });
    if (m_state->counts && other.m_state->counts)
        m_state->counts->merge(*other.m_state->counts);
}

std::optional<Refinement> SummaryBuilder::nextRefinement()
{
    if (m_state->isOfHistograms)
        return std::nullopt;
    const bool mayRecount = m_state->counts && !m_state->recount;
    Refinement::State next{.recount =
                               Recount(mayRecount ? m_state->counts->uncertainKeys() : std::vector<std::uint64_t>())};
    bool isNeeded = next.recount.isNeeded();
    visitNumeric(m_state->numbers, [&]<typename T>(Numbers<T>& numbers) {
        if (!numbers.buckets)
            numbers.buckets = numbers.currentBuckets(m_state->counts);
        isNeeded |= next.split.emplace<BucketSplit<T>>(*numbers.buckets).isNeeded();
    });
    return isNeeded ? std::optional(Refinement(next)) : std::nullopt;
}

void SummaryBuilder::refine(const Refinement& refinement)
{
    if (!m_state->recount)
        m_state->recount = refinement.m_state->recount;
    visitNumeric(m_state->numbers, [&]<typename T>(Numbers<T>& numbers) {
        std::get<BucketSplit<T>>(refinement.m_state->split).applyTo(numbers.buckets.value());
    });
}

Summary SummaryBuilder::summary() const
{
    const State& state = *m_state;
    Summary summary{.dtype = state.dtype, .values = state.values, .isOfHistograms = state.isOfHistograms};
    visitNumeric(state.numbers, [&]<typename T>(const Numbers<T>& numbers) {
        summary.numbers = numbers.buckets
                              ? numbers.summary.figures(*numbers.buckets, state.options)
                              : numbers.summary.figures(numbers.currentBuckets(state.counts), state.options);
        summary.numbers->quantilesAreExact &= !state.isOfHistograms;
    });
    if (state.counts)
        summary.counts = state.counts->figures(state.dtype, state.options, state.recount ? &*state.recount : nullptr);
    return summary;
}

} // namespace tensorscope
