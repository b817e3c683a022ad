#include "model/analysis/checks/step_rules.h"

#include "model/analysis/content/steps.h"
#include "model/data/text.h"

namespace tensorscope {

void objectToUnevenSteps(const RecordSetInfo& info, const Batch& batch, Objections& objections)
{
    Batch lists;
    std::ranges::copy_if(batch.columns, std::back_inserter(lists.columns),
                         [&info](const auto& column) { return isPerStep(info, column->name(), column->array(0)); });
    if (lists.columns.size() < 2 || !info.areStepsInTime)
        return;
    for (Row row = 0; row < batch.size(); ++row) {
        const Steps steps = Steps::of(cellsOf(lists, row), info);
        for (const NamedArray& list : steps.lists) {
            if (list.array.rowCount() == steps.usualCount)
                continue;
            objections.add(row, "lists-uneven", Finding::Severity::Warning, list.name, [&](Finding& finding) {
                finding.message =
                    fmt::format("another number of steps here than in other lists (the first has {}, not {})",
                                grouped(list.array.rowCount()), grouped(steps.usualCount));
            });
        }
    }
}

void withdrawSeparateSequences(const RecordSetInfo& info, std::uint64_t records, FindingsByKey& findings)
{
    if (!info.stepColumns.empty())
        return;

    const auto isOfFeatureList = [](const auto& entry) {
        return entry.second.id == "lists-uneven" && !entry.second.column.starts_with("steps/");
    };
    std::erase_if(findings, [&](const auto& entry) {
        return isOfFeatureList(entry) && 2 * entry.second.records.size() > records;
    });

    // That leaves two lists that have nothing to do with each other, if each is the shorter in half of the records.
    RowSet uneven;
    for (const auto& entry : findings) {
        if (isOfFeatureList(entry))
            uneven.add(entry.second.records);
    }
    if (2 * uneven.size() > records)
        std::erase_if(findings, isOfFeatureList);
}

} // namespace tensorscope
