#pragma once

#include "model/data/tensor_set.h"

namespace tensorscope {

/// Tensors whose readable names differ only in a layer number.
struct Family {
    struct Member {
        TensorId id = 0;
        std::uint64_t layer = 0;
    };

    std::string before; ///< The number.
    std::string after;
    std::size_t digits = 1;      ///< The least that a number is written with.
    std::vector<Member> members; ///< By depth.

    /// "layers.{0..23}.mlp.down_proj"
    std::string pattern() const;
    std::vector<TensorId> ids() const;
};

/// In natural order, weights first. Of several numbers in a name, the first that finds it a relative is the layer's.
std::vector<Family> findFamilies(const TensorSetInfo& tensors, const Progress& progress);

/// Makes one family of those that differ only in the number of an expert. It has several members in each layer.
std::vector<Family> withExpertsPooled(std::vector<Family> families);

/// With only these tensors, and without the families that are left with a single one.
std::vector<Family> familiesAmong(std::span<const Family> families, std::span<const TensorId> ids);

/// Short names for families that are shown together: without the start that they all share.
std::vector<std::string> briefNames(std::span<const Family> families);

/// A numbered layer, or a part of the model outside those, such as its head.
struct Layer {
    std::string scope;
    std::vector<TensorId> weights;
};

/// Every weight is in one. Embeddings come first, then the numbered layers, then the rest.
std::vector<Layer> findLayers(const TensorSetInfo& tensors, std::span<const Family> families);

/// Whether a readable name is `scope` itself, or goes on from it with a dot or a slash.
bool isInScope(std::string_view name, std::string_view scope);

} // namespace tensorscope
