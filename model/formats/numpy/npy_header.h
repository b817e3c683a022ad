#pragma once

#include "model/data/box.h"

namespace tensorscope {

inline constexpr std::string_view npyMagic = "\x93NUMPY";
/// NumPy itself refuses headers a tenth of this size.
inline constexpr std::size_t largestNpyHeader = 128 * KiB;

/// The start of a .npy file.
struct NpyHeader {
    std::string descriptor; ///< Such as "<f4".
    Shape shape;
    Order order = Order::RowMajor;
    std::size_t dataOffset = 0;

    /// Throws Damage.
    static NpyHeader parse(std::string_view bytes);
    /// The header of a row-major array, padded to at least `minimumSize`.
    static std::string format(std::string_view descriptor, const Shape& shape, std::size_t minimumSize = 0);

    /// Untyped for objects, records and dates.
    DType dtype() const;
    std::size_t itemBytes() const;
};

/// The narrowest dtype of NumPy's that holds every value of a numeric one.
DType numpyDType(DType dtype);
/// For one of those.
std::string npyDescriptor(DType dtype);

} // namespace tensorscope
