#include "modules/simd/highway_kernels.h"

#include <hwy/contrib/sort/vqsort.h>

namespace tensorscope::simd {
namespace {

template <typename T>
void sortAscending(std::span<T> items)
{
    thread_local const hwy::Sorter sorter;
    sorter(items.data(), items.size(), hwy::SortAscending());
}

} // namespace

void HighwayKernels::sort(std::span<float> items) const
{
    sortAscending(items);
}

void HighwayKernels::sort(std::span<double> items) const
{
    sortAscending(items);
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
