#pragma once

#include "model/analysis/summary/histogram.h"

#include <absl/container/flat_hash_map.h>

namespace tensorscope {

inline constexpr std::array quantileShares = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};
inline constexpr std::size_t maxBins = 4096;
inline constexpr std::size_t longestKeptValue = 1024;

struct SummaryOptions {
    std::size_t bins = 64;
    std::optional<Interval> range;  ///< Gives exactly `bins` bins over it.
    bool holdsLastEdge = true;      ///< Of that range.
    std::size_t commonest = 10;     ///< 0 turns the counting of values off.
    bool keepsDistribution = false; ///< For comparing with another summary.
};

/// Everything from `min` on is of the finite values, and is set only if there are any.
struct NumberFigures {
    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::uint64_t zeros = 0;
    std::uint64_t finite = 0;
    Number min = 0;
    Number max = 0;
    Number mean = 0;
    Number deviation = 0; ///< Of the population.
    Number norm = 0;
    std::array<Number, quantileShares.size()> quantiles{};
    bool quantilesAreExact = true;
    Histogram histogram;
    bool hasFixedRange = false;
    /// Set where outliers would flatten `histogram`: finer bins over the rest, with the outliers below and above.
    std::optional<Histogram> bulk;
    std::vector<Bucket> distribution;

    const Histogram& picture() const { return bulk ? *bulk : histogram; }
};

struct CommonValue {
    Number number = 0;
    std::string text;       ///< At most longestKeptValue bytes of a string.
    std::uint64_t size = 0; ///< Of the whole string.
    std::uint64_t count = 0;
};

struct CountFigures {
    std::uint64_t distinct = 0;
    bool isExact = true;
    std::vector<CommonValue> commonest;
    absl::flat_hash_map<std::uint64_t, std::uint64_t> distribution; ///< By value, or by its hash.
};

/// What is known about a heap of values, be they a column or a tensor.
struct Summary {
    DType dtype = DType::Untyped;
    std::uint64_t values = 0;
    std::optional<NumberFigures> numbers;
    std::optional<CountFigures> counts; ///< For strings and integers.
};

/// Gathers a Summary. Builders of one dtype merge in any order, which gives threads and partial results.
class SummaryBuilder {
public:
    SummaryBuilder(DType dtype, const SummaryOptions& options);
    SummaryBuilder(SummaryBuilder&&) noexcept;
    SummaryBuilder& operator=(SummaryBuilder&&) noexcept;
    ~SummaryBuilder();

    void add(Values values);
    void merge(const SummaryBuilder& other);
    Summary summary() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tensorscope
