#pragma once

#include "model/data/array.h"
#include "proto/tensor.pb.h"

namespace tensorscope {

/// A few bytes of typed values can stand for any number of items. More than this many bytes of them are refused.
inline constexpr std::uint64_t maxFilledBytes = 256 * MiB;

/// The dtype of a stored number; TF1's reference types count as their base types.
DType dtypeFromNumber(int number);

/// These throw Damage where the message contradicts itself.
Shape decodeShape(const tensorflow::TensorShapeProto& proto);
Array decodeTensor(const tensorflow::TensorProto& proto);
/// For messages that leave the dtype and shape to their surroundings.
Array decodeTensor(const tensorflow::TensorProto& proto, DType dtype, const Shape& shape);
/// The items of a variant tensor.
std::vector<tensorflow::VariantTensorDataProto> decodeVariants(const tensorflow::TensorProto& proto);

/// Nothing unless `bytes` are a serialized tensor and no more.
std::optional<Array> parseTensor(std::string_view bytes);
/// The same, but one that is too large throws PastLimit.
std::optional<Array> parseTensorOrRefuse(std::string_view bytes);
/// Nothing if the message contradicts itself, as one of another type would. Throws PastLimit.
std::optional<Array> tensorIfConsistent(const tensorflow::TensorProto& proto);

void encodeShape(const Shape& shape, tensorflow::TensorShapeProto& proto);

/// What stands in a cell for a variant whose content is private to its type.
std::string describeVariant(std::string_view serialized);

/// Parses bytes from a file into a message, without the library's logging.
bool parseMessage(std::string_view bytes, google::protobuf::MessageLite& message);

} // namespace tensorscope
