#pragma once

#include "model/data/tensor_set.h"

namespace tensorscope {

/// Where the values of one tensor come from, and how they are checked. Thread-safe.
class ValueSource {
public:
    ValueSource(DType itemType, Shape sizes) : dtype(itemType), shape(std::move(sizes)) {}
    virtual ~ValueSource() = default;

    /// Throws Damage.
    virtual Array read(const Box& box, const Progress& progress) const = 0;
    /// Checks what can be checked of a box. Throws Damage.
    virtual void check(const Box& /*box*/, Progress& /*progress*/) const {}
    /// What the index alone shows to be wrong. Nothing else is called unless this is empty.
    virtual std::string defect() const { return {}; }
    /// As TensorSet's.
    virtual std::shared_ptr<const void> beginPass() const { return std::make_shared<char>(); }
    virtual std::uint64_t chunkBytes() const { return 256 * KiB; }
    virtual Json details() const { return Json::object(); }
    /// The one to blame for damage.
    virtual Path file() const = 0;

    const DType dtype;
    const Shape shape;
};

using ValueSourcePtr = std::shared_ptr<const ValueSource>;

} // namespace tensorscope
