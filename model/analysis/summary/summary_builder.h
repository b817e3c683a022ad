#pragma once

#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// A further pass over the values of a SummaryBuilder, for what the passes so far have left unclear. Copies that have
/// each seen some of the values merge in any order.
class Refinement {
public:
    struct State;

    explicit Refinement(const State& state);
    Refinement(const Refinement& other);
    Refinement& operator=(const Refinement& other);
    ~Refinement();

    void add(Values values);
    void merge(const Refinement& other);

private:
    friend class SummaryBuilder;
    std::unique_ptr<State> m_state;
};

/// Gathers a Summary. Builders of one dtype merge in any order to the same figures, which gives threads and partial
/// results.
class SummaryBuilder {
public:
    SummaryBuilder(DType dtype, const SummaryOptions& options);
    SummaryBuilder(SummaryBuilder&&) noexcept;
    SummaryBuilder& operator=(SummaryBuilder&&) noexcept;
    ~SummaryBuilder();

    void add(Values values);
    /// For float64: values of which only the number between two edges is known.
    void addSpread(double low, double high, std::uint64_t count);
    void merge(const SummaryBuilder& other);

    /// Once all values are in, call this and refine() in turns until it gives nothing. Most data needs none.
    std::optional<Refinement> nextRefinement();
    void refine(const Refinement& refinement);

    Summary summary() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tensorscope
