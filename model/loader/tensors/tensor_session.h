#pragma once

#include "model/loader/session.h"
#include "model/loader/tensors/listing_result.h"
#include "model/loader/tensors/run_session.h"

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

    /// That of the place, or until there is one the most telling. Unset if there are no tensors.
    std::optional<TensorId> current() const { return m_current; }
    /// The rows that are selected in the list.
    const std::vector<TensorId>& selectedTensors() const { return m_selected; }
    void setSelectedTensors(std::vector<TensorId> ids);
    /// The view of just these.
    View viewOf(const std::vector<TensorId>& ids) const;
    /// The same for the current tensor, sliced as the cursor has it where one slice can say that.
    View viewOfCursor() const;

    Troubles troubles() const override;
    Json details() const override;

Q_SIGNALS:
    void currentChanged();
    void selectedTensorsChanged();

private:
    std::optional<TensorId> mostTellingTensor() const;
    void followPlace();
    void keepListed(std::vector<Finding>& findings) const;

    std::shared_ptr<const ShapedTensors> m_tensors;
    std::shared_ptr<RunSession> m_run;
    FiguresResult m_figures;
    ListingResult m_listing;
    std::optional<TensorId> m_current;
    std::vector<TensorId> m_selected;
    bool m_isMovingCursor = false;
};

} // namespace tensorscope
