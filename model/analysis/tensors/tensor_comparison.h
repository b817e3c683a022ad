#pragma once

#include "model/analysis/change.h"
#include "model/data/derived_tensors.h"
#include "model/data/numbers.h"

namespace tensorscope {

/// |A| and |A − B|, of one pair of tensors or of several together.
struct Movement {
    double length = 0;
    double gap = 0;

    void pool(const Movement& other);
    double relative() const { return gap == 0 ? 0 : gap / length; }
};

/// How far apart two tensors of one shape are. A NaN or an infinity that both have at one place counts for nothing;
/// any other makes the figures non-finite.
struct Distance {
    double largest = 0;
    double relative = 0; ///< |A - B| / |A|
    double cosine = 1;
    Movement movement;
};

struct TensorChange {
    std::string name;
    std::string label;
    Change status = Change::Same;
    std::optional<TensorId> inA;
    std::optional<TensorId> inB;
    std::optional<Distance> distance;
    /// For a tensor only in A: one only in B that is probably the same under another name.
    std::optional<TensorId> likelyRename;
    bool likelyTransposed = false;
    /// Set where the two were paired by their values: B's, with its axes as A has them.
    std::optional<Derivation> twin;
    std::string doubt; ///< Why a twin may be in the wrong place, whatever its values.

    /// Neither the same nor close, or perhaps misplaced.
    bool isDifference() const { return (status != Change::Same && status != Change::Close) || !doubt.empty(); }
    /// A's, or B's if only that has it.
    const TensorInfo& tensor(const TensorSet& a, const TensorSet& b) const
    {
        return inA ? a.tensor(*inA) : b.tensor(inB.value_or(0));
    }
    /// The two shapes or dtypes where they differ, and the twin or the likely rename.
    std::string note(const TensorSet& a, const TensorSet& b) const;
};

struct TensorComparison {
    /// Weights first, then by the size of their change. Without those that are damaged.
    std::vector<TensorChange> tensors;
    std::vector<Problem> problems;

    /// Calls those close that differ by no more than this, as |A − B| / |A|.
    void tolerate(double tolerance);
};

/// Compares one pair. It adds to `problems`, and gives nothing, if either is damaged.
std::optional<TensorChange> compareTensor(const TensorSet& a, TensorId inA, const TensorSet& b, TensorId inB,
                                          Progress& progress, std::vector<Problem>& problems);

/// Tensors pair up by their readable names, then by their places in the model, then by their keys. Across formats,
/// or where no weight has paired so, those that are left pair up by their values.
TensorComparison compareTensors(const TensorSet& a, const TensorSet& b, Progress& progress);

} // namespace tensorscope
