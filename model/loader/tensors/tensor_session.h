#pragma once

#include "model/loader/session.h"
#include "model/loader/tensors/folding_result.h"
#include "model/loader/tensors/listing_result.h"
#include "model/loader/tensors/run_session.h"
#include "model/query/row_names.h"

namespace tensorscope {

/// An open set of tensors. It keeps the cursor on the tensor and the slice of the place.
class TensorSession : public Session {
    Q_OBJECT

public:
    /// `run` is null unless this is one of several saves.
    TensorSession(Source source, ShapedTensors tensors, View view, std::shared_ptr<RunSession> run, Activity& activity);
    ~TensorSession() override;

    const ShapedTensors& shaping() const { return *m_tensors; }
    const TensorSetPtr& tensors() const { return m_tensors->shaped; }
    RunSession* run() const { return m_run.get(); }
    const FiguresResult& figures() const { return m_figures; }
    const ListingResult& listing() const { return m_listing; }
    const FoldingResult& folding() const { return m_folding; }
    /// Of the current tensor.
    const RowNames& rowNames() const { return m_rowNames; }

    /// That of the place, or until there is one the most telling. Unset if there are no tensors.
    std::optional<TensorId> current() const { return m_current; }
    /// The rows that are selected in the list.
    const std::vector<TensorId>& selectedTensors() const { return m_selected; }
    void setSelectedTensors(std::vector<TensorId> ids);
    /// The view of just these.
    View viewOf(const std::vector<TensorId>& ids) const;
    /// The same for the current tensor, sliced as the cursor has it where one slice can say that.
    View viewOfCursor() const;

    /// The same view of another save of its run.
    View viewOfSave(std::size_t save) const;

    Troubles troubles() const override;
    Json details() const override;

Q_SIGNALS:
    void currentChanged();
    void selectedTensorsChanged();
    void rowNamesChanged();

private:
    std::optional<TensorId> mostTellingTensor() const;
    void followPlace();
    void loadRowNames();
    void setRowNames(RowNames names);
    void keepListed(std::vector<Finding>& findings) const;

    std::shared_ptr<const ShapedTensors> m_tensors;
    std::shared_ptr<RunSession> m_run;
    FiguresResult m_figures;
    ListingResult m_listing;
    FoldingResult m_folding;
    RowNames m_rowNames;
    Job m_rowNamesJob{activity()};
    std::optional<TensorId> m_current;
    std::vector<TensorId> m_selected;
    bool m_isMovingCursor = false;
};

} // namespace tensorscope
