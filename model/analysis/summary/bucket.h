#pragma once

#include <cstdint>
#include <vector>

namespace tensorscope {

/// How many values there are from `low` to `high`, both included.
template <typename T>
struct Bucket {
    T low;
    T high;
    std::uint64_t count;

    bool isOneValue() const { return low == high; }
};

/// In order, apart from one another, and none empty.
template <typename T>
using Buckets = std::vector<Bucket<T>>;

} // namespace tensorscope
