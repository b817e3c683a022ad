#pragma once

#include "model/analysis/layers/folding.h"
#include "model/loader/tensors/listing_result.h"

namespace tensorscope {

/// The listed tensors, and the families among them.
struct Folding {
    std::vector<TensorId> ids;
    std::vector<Family> families;
    std::vector<FoldedRow> rows;
    std::string totals;
};

/// The structure of what the listing shows.
class FoldingResult : public Result {
    Q_OBJECT

public:
    using Ties = std::map<TensorId, std::string>;

    FoldingResult(TensorSetPtr tensors, const ListingResult& listing, Activity& activity);

    /// Never null.
    const std::shared_ptr<const Folding>& folding() const { return m_folding; }
    /// Listed or not. None until the first change.
    std::vector<Family> allFamilies() const { return m_families ? *m_families : std::vector<Family>(); }
    /// Whether the model has layers of weights, listed or not.
    bool hasLayers() const { return m_hasLayers; }
    /// Never null. They come last, since it takes reading to find them.
    const std::shared_ptr<const Ties>& ties() const { return m_ties; }

Q_SIGNALS:
    void tiesFound();

private:
    void refresh() override;
    void takeFamilies(std::shared_ptr<const std::vector<Family>> families);

    TensorSetPtr m_tensors;
    const ListingResult& m_listing;
    std::shared_ptr<const std::vector<Family>> m_families; ///< Of all the tensors.
    std::shared_ptr<const Folding> m_folding = std::make_shared<Folding>();
    std::shared_ptr<const Ties> m_ties = std::make_shared<Ties>();
    bool m_hasLayers = false;
    Job m_tiesJob;
};

} // namespace tensorscope
