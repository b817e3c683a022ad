#pragma once

#include "model/data/dtype.h"

namespace tensorscope {

/// The positions of the fields that we read, in the tables of TFLite's schema.
namespace tflite {

struct Model {
    enum : std::uint8_t { Version, OperatorCodes, Subgraphs, Description, Buffers, Metadata = 6, Signatures };
};
struct Subgraph {
    enum : std::uint8_t { Tensors, Inputs, Outputs, Operators, Name };
};
struct Tensor {
    enum : std::uint8_t { Sizes, Type, Buffer, Name, Quantisation, Sparsity = 6, ShapeSignature };
};
struct Data {
    enum : std::uint8_t { Bytes, Offset, Size };
};
struct Quantisation {
    enum : std::uint8_t { Scales = 2, ZeroPoints, DetailsType, Axis = 6 };
};
struct Operator {
    enum : std::uint8_t { CodeIndex };
};
struct OperatorCode {
    enum : std::uint8_t { SmallCode, CustomName, Code = 3 };
};
struct Signature {
    enum : std::uint8_t { Inputs, Outputs, Key, SubgraphIndex = 4 };
};
/// Of a signature's port, which leads to a tensor, and of metadata, which leads to a buffer.
struct NamedIndex {
    enum : std::uint8_t { Name, Index };
};

inline constexpr int customOperator = 32;

/// Untyped for a number that we do not read.
DType dtypeOfType(int type);
std::string operatorName(int code);

} // namespace tflite

} // namespace tensorscope
