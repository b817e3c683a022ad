#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/analysis/checks/waiver.h"
#include "model/analysis/layers/weight_figures.h"
#include "model/analysis/tensors/tensor_comparison.h"
#include "model/analysis/tensors/tensor_statistics.h"
#include "model/formats/source.h"

namespace tensorscope {

/// One checkpoint of a run.
struct Save {
    std::string name;
    Path path;
    std::optional<std::int64_t> step; ///< Unset if its counter cannot be read.
    TensorSetPtr tensors;             ///< Null if it cannot be opened.
    Problem failure;
};

struct Run {
    std::vector<Save> saves; ///< Oldest first.
    /// The number in "ckpt-7" often counts saves, so it is called a step only if a stored counter gave it.
    bool hasSteps = false;

    static Run open(const Source& source, Progress& progress);
    /// Of the last save that opens. Null if none does.
    const TensorSet* newestTensors() const;
    /// The same among those before this one.
    TensorSetPtr tensorsBefore(std::size_t save) const;
    std::string_view axisName() const { return hasSteps ? "step" : "save number"; }
    /// "step 800 (ckpt-8)"
    std::string placeOf(const Save& save) const;
};

/// The non-finite values in one save.
struct SaveHealth {
    std::uint64_t nonFinite = 0;
    /// The tensors that have more of them than in the save before, weights first.
    std::vector<TensorId> worse;
    CheckReport report;
    std::shared_ptr<const ModelFigures> figures = std::make_shared<ModelFigures>();
};

using RunFigures = std::vector<std::shared_ptr<const ModelFigures>>; ///< By save.

struct RunHealth {
    std::vector<SaveHealth> saves;
    std::optional<std::size_t> firstWorse;
    /// Where all is finite, but a matrix has grown a hundredfold.
    struct Blowup {
        std::size_t save = 0;
        std::string text;
    };
    std::optional<Blowup> blowup;

    /// A sentence on when and where the run went wrong, if it did.
    std::string verdict(const Run& run) const;
    RunFigures figures() const;
};

struct RunCheck {
    std::vector<Waiver> waivers;
    bool checksMatrices = false;
    std::function<void(RunHealth)> partial; ///< Gets the result so far after each save.
};

RunHealth checkRun(const Run& run, const RunCheck& request, Progress& progress);

/// With each weight's movement since the save before, which takes another reading of the run.
RunFigures withMovements(const Run& run, RunFigures figures, Progress& progress);

/// One tensor in one save.
struct TensorMoment {
    std::size_t save = 0;
    NumberFigures figures;
    Histogram histogram;            ///< Over the same bins in every save.
    std::optional<Distance> change; ///< From the save before.
};

/// Leaves out the saves in which the tensor is missing, damaged or not numeric.
std::vector<TensorMoment> tensorHistory(const Run& run, const std::string& name, Progress& progress);

} // namespace tensorscope
