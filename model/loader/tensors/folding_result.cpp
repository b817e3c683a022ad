#include "model/loader/tensors/folding_result.h"

#include "model/analysis/layers/ties.h"
#include "model/analysis/layers/totals.h"

namespace tensorscope {

FoldingResult::FoldingResult(TensorSetPtr tensors, const ListingResult& listing, Activity& activity)
    : Result(activity), m_tensors(std::move(tensors)), m_listing(listing),
      m_tiesJob(activity, tr("Looking for tied weights"))
{
    connect(&listing, &Result::changed, this, &FoldingResult::refresh);
    FoldingResult::refresh();
}

void FoldingResult::refresh()
{
    const auto work = [tensors = m_tensors, known = m_families, ids = m_listing.ids()](Job::Context& job) {
        const auto all = known ? known
                               : std::make_shared<const std::vector<Family>>(
                                     withExpertsPooled(findFamilies(tensors->info(), job.progress)));
        Folding folding{ids, familiesAmong(*all, ids)};
        folding.rows = foldedRows(folding.families, ids);
        folding.totals = Totals::of(tensors->info(), ids).text();
        return std::pair(all, std::make_shared<const Folding>(std::move(folding)));
    };
    freshJob().start(work, [this](auto result) {
        if (!m_families)
            takeFamilies(result.first);
        discard(std::exchange(m_folding, result.second));
        Q_EMIT changed();
    });
}

void FoldingResult::takeFamilies(std::shared_ptr<const std::vector<Family>> families)
{
    m_families = std::move(families);
    m_hasLayers = std::ranges::any_of(*m_families, [this](const Family& family) {
        const TensorInfo& first = m_tensors->tensor(family.members.front().id);
        return first.role == Role::Weight && isNumeric(first.dtype);
    });
    m_tiesJob.start(
        [tensors = m_tensors, all = m_families](Job::Context& job) { return findTies(*tensors, *all, job.progress); },
        [this](Ties ties) {
            m_ties = std::make_shared<const Ties>(std::move(ties));
            Q_EMIT tiesFound();
        });
}

} // namespace tensorscope
