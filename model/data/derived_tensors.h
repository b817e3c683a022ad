#pragma once

#include "model/data/tensor_set.h"

namespace tensorscope {

/// A part of a tensor, with its axes in any order.
struct Derivation {
    /// Stands among the axes for one of size 1 that the source does not have.
    static constexpr std::size_t newAxis = maxRank;

    TensorId source = 0;
    std::string name;
    Box box;
    /// The axes of the source that remain, in their new order. The box has one position along each of the others.
    std::vector<std::size_t> axes;

    static Derivation whole(const TensorSet& tensors, TensorId id);
    Shape shape() const;
    /// The position in the source of a position in this.
    Shape sourcePosition(const Shape& position) const;
    Box sourceBox(const Box& part) const;
};

/// Tensors that are selected, sliced, transposed or renamed. Nothing is copied until it is read.
TensorSetPtr deriveTensors(TensorSetPtr source, std::vector<Derivation> derivations);

/// One tensor, A - B as float64, of two with the same shape.
TensorSetPtr tensorDifference(TensorSetPtr a, TensorId inA, TensorSetPtr b, TensorId inB);

} // namespace tensorscope
