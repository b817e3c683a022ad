#include "model/analysis/summary/distinct_estimate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace tensorscope {
namespace {

constexpr int registerBits = 18;
constexpr std::size_t registerCount = std::size_t{1} << registerBits;

/// The weight of empty registers in Ertl's estimator, which has no bias where few values give way to many.
double weightOfEmpty(double share)
{
    double sum = share;
    for (double factor = 1; share > 1e-18 && share < 1; factor *= 2) {
        share *= share;
        sum += share * factor;
    }
    return sum;
}

} // namespace

void DistinctEstimate::add(std::uint64_t hash)
{
    if (m_ranks.empty())
        m_ranks.resize(registerCount);
    std::uint8_t& rank = m_ranks[hash % registerCount];
    rank = std::max(rank, static_cast<std::uint8_t>(std::countl_zero(hash | (registerCount - 1)) + 1));
}

void DistinctEstimate::merge(const DistinctEstimate& other)
{
    m_ranks.resize(std::max(m_ranks.size(), other.m_ranks.size()));
    for (std::size_t i = 0; i < other.m_ranks.size(); ++i)
        m_ranks[i] = std::max(m_ranks[i], other.m_ranks[i]);
}

std::uint64_t DistinctEstimate::estimate() const
{
    if (m_ranks.empty())
        return 0;
    const double size = registerCount;
    double sum = size * weightOfEmpty(static_cast<double>(std::ranges::count(m_ranks, 0)) / size);
    for (const int rank : m_ranks)
        sum += rank == 0 ? 0 : 1 / static_cast<double>(std::uint64_t{1} << rank);
    return static_cast<std::uint64_t>(std::llround(size * size / (2 * std::numbers::ln2 * sum)));
}

} // namespace tensorscope
