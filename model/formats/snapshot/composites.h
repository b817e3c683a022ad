#pragma once

#include "model/data/array.h"
#include "proto/data_service.pb.h"

/// The tensors that tf.data stores inside variants. All of these throw Damage if the parts do not fit together.
namespace tensorscope {

using Variants = std::span<const tensorflow::VariantTensorDataProto>;

/// `batch` is the shape of the variant tensor: batching stacks variants without merging them.
Array decodeRagged(Variants items, const Shape& batch, DType valueType);
/// Here the last size of `batch` is 3: indices, values and dense shape.
Array decodeSparse(Variants items, const Shape& batch, DType valueType);

std::vector<tensorflow::TensorProto> uncompressElement(const tensorflow::data::CompressedElement& element);

} // namespace tensorscope
