#include "modules/simd/highway_kernels.h"

#include <bit>
#include <hwy/contrib/sort/vqsort.h>
#include <limits>
#include <vector>

namespace tensorscope::simd {
namespace {

template <typename T>
void sortAscending(std::span<T> items)
{
    thread_local const hwy::Sorter sorter;
    sorter(items.data(), items.size(), hwy::SortAscending());
}

/// Highway 1.0 can leave floats out of order where many are zero, so they are sorted as integers of the same order.
template <typename Bits, typename T>
void sortByBits(std::span<T> items)
{
    const auto mirrored = [](Bits bits) { return bits < 0 ? bits ^ std::numeric_limits<Bits>::max() : bits; };
    std::vector<Bits> keys(items.size());
#pragma omp simd
    for (std::size_t i = 0; i < items.size(); ++i)
        keys[i] = mirrored(std::bit_cast<Bits>(items[i]));
    sortAscending(std::span(keys));
#pragma omp simd
    for (std::size_t i = 0; i < items.size(); ++i)
        items[i] = std::bit_cast<T>(mirrored(keys[i]));
}

} // namespace

void HighwayKernels::sort(std::span<float> items) const
{
    sortByBits<std::int32_t>(items);
}

void HighwayKernels::sort(std::span<double> items) const
{
    sortByBits<std::int64_t>(items);
}

void HighwayKernels::sort(std::span<std::int64_t> items) const
{
    sortAscending(items);
}

void HighwayKernels::sort(std::span<std::uint64_t> items) const
{
    sortAscending(items);
}

} // namespace tensorscope::simd

extern "C" [[gnu::visibility("default")]] const void* tensorscopeModuleTable()
{
    static const tensorscope::simd::HighwayKernels kernels;
    return static_cast<const tensorscope::simd::Kernels*>(&kernels);
}
