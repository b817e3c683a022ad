#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/tensor_set.h"

/// Guesses at what a tensor is for, from its name and its shape.
namespace tensorscope {

bool hasTwoLongAxes(const TensorInfo& tensor);
/// Not a counter, though a model keeps some among its own variables.
bool isLearned(const TensorInfo& tensor);
/// Not a bias, a scale or a mask, though those may have several axes too.
bool isWeightMatrix(const TensorInfo& tensor);
bool isEmbedding(const TensorInfo& tensor);
bool isNamedAsMask(const TensorInfo& tensor);
/// As biases, running means and one half of each LoRA pair do.
bool startsAsZero(const TensorInfo& tensor);

/// The best loss so far, and a quantiser's range, are infinite until something has been seen.
bool startsAsInfinity(const TensorInfo& tensor);
/// An attention mask holds nothing but 0 and -infinity, or some hugely negative number in its place.
bool isAdditiveMask(const TensorInfo& tensor, const NumberFigures& numbers);
/// Whether a scope is named as what a model starts with.
bool isNamedAsInput(const std::string& scope);

} // namespace tensorscope
