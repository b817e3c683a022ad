#pragma once

#include "model/analysis/records/record_comparison.h"
#include "model/items/list_model.h"
#include "model/loader/tensors/figures_result.h"
#include "model/loader/tensors/run_session.h"
#include "model/loader/troubles.h"

/// The columns and cells of each table of results. Items are positions in the lists that are passed.
namespace tensorscope {

ListContent overviewList(const std::shared_ptr<const RecordStatistics>& statistics, const ColumnHints& hints);
ListContent tensorList(const TensorSetPtr& tensors, const std::shared_ptr<const FiguresResult::Statistics>& statistics);
/// Those of its last columns.
inline constexpr std::array tensorListFigures = {Figure::Nan,  Figure::Infinite,  Figure::Min,  Figure::Max,
                                                 Figure::Mean, Figure::Deviation, Figure::Norm, Figure::ZeroShare};
/// For each column of that: the expression that sorts by it, or nothing.
std::span<const std::string_view> tensorListOrders();

/// An item of their list is a problem, a finding or a warning, in that order. These are null for another kind.
const Problem* problemAt(const Troubles& troubles, std::size_t item);
const Finding* findingAt(const Troubles& troubles, std::size_t item);
ListContent troubleList(const std::shared_ptr<const Troubles>& troubles);

ListContent columnChangeList(const std::shared_ptr<const RecordComparison>& comparison);
ListContent tensorChangeList(const std::shared_ptr<const TensorComparison>& comparison, const TensorSetPtr& a,
                             const TensorSetPtr& b);
ListContent portList(const ModelGraph& graph);
ListContent opList(const ModelGraph& graph);
ListContent saveList(const std::shared_ptr<const Run>& run, const std::shared_ptr<const RunHealth>& health);

} // namespace tensorscope
