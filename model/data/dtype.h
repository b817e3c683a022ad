#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tensorscope {

/// TensorFlow's data types under its own numbers. A file may hold a number that is not listed here.
enum class DType : std::int32_t {
    Untyped = 0, ///< Also a feature that has no kind.
    Float32,
    Float64,
    Int32,
    UInt8,
    Int16,
    Int8,
    String,
    Complex64,
    Int64,
    Bool,
    QInt8,
    QUInt8,
    QInt32,
    BFloat16,
    QInt16,
    QUInt16,
    UInt16,
    Complex128,
    Float16,
    Resource,
    Variant,
    UInt32,
    UInt64,
    Float8E5M2,
    Float8E4M3Fn,
    Float8E4M3Fnuz,
    Float8E4M3B11Fnuz,
    Float8E5M2Fnuz,
    Int4,
    UInt4,
    // TensorFlow has no numbers for these.
    Float8E8M0Fnu = 1000,
    Float4E2M1Fn,
};

enum class Kind : std::uint8_t { Bool, Signed, Unsigned, Float, Complex, String, Opaque };

struct DTypeTraits {
    DType dtype;
    std::string_view name;
    Kind kind;
    /// Bytes of one item in memory. Strings and opaque values are held as string views; 4-bit types take a byte.
    std::size_t width;
};

std::span<const DTypeTraits> knownDTypes();
const DTypeTraits& traitsOf(DType dtype);
inline bool isTensorFlowType(DType dtype)
{
    return dtype < DType::Float8E8M0Fnu;
}
std::string dtypeName(DType dtype);
std::vector<std::string> dtypeNames();
std::optional<DType> dtypeNamed(std::string_view name);

inline Kind kindOf(DType dtype)
{
    return traitsOf(dtype).kind;
}
inline std::size_t widthOf(DType dtype)
{
    return traitsOf(dtype).width;
}
/// Booleans count as integers.
inline bool isInteger(DType dtype)
{
    const Kind kind = kindOf(dtype);
    return kind == Kind::Bool || kind == Kind::Signed || kind == Kind::Unsigned;
}
inline bool isFloat(DType dtype)
{
    return kindOf(dtype) == Kind::Float;
}
/// Every type whose items have a fixed size.
inline bool isNumeric(DType dtype)
{
    return kindOf(dtype) != Kind::String && kindOf(dtype) != Kind::Opaque;
}

} // namespace tensorscope
