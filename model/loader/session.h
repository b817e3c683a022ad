#pragma once

#include "model/loader/result.h"
#include "model/loader/tensors/tensor_cursor.h"
#include "model/loader/troubles.h"
#include "model/loader/view_state.h"

namespace tensorscope {

/// An open source as the window sees it: its view, and the results that follow from that.
///
/// A change of the view that the data does not allow is taken back. If the first view does not fit, the rest of it is
/// kept.
class Session : public QObject {
    Q_OBJECT

public:
    Activity& activity() const { return m_activity; }
    const Source& source() const { return m_source; }
    const DataSet& data() const { return m_data; }

    ViewState& state() { return m_state; }
    const View& view() const { return m_state.view(); }
    void edit(const std::function<void(View&)>& change) { m_state.edit(change); }
    void select(const std::string& name);
    /// The array that is being looked at: a tensor, or a value of a record.
    TensorCursor& cursor() { return m_cursor; }

    virtual Troubles troubles() const = 0;
    /// What is known of the source as a whole.
    virtual Json details() const = 0;
    /// What its troubles are those of.
    virtual View checkedView() const { return view(); }

    /// Says that something of the view did not fit and is gone, once there can be someone to hear it.
    void tellDropped(const std::string& description);

    /// True while the view loses what it should have again once a file is back within reach.
    bool isDroppingForNow() const { return m_isDroppingForNow; }

    /// Whether the user has stopped work that resume() would take up again.
    bool isPaused() const;
    void resume();

Q_SIGNALS:
    void troublesChanged();
    void detailsChanged();
    /// More has been counted, or work has been stopped.
    void progressed();
    /// The view is about to go back from `attempt` to what it was.
    void refused(const tensorscope::View& attempt, const QString& reason);
    void misfitsDropped(const std::vector<std::string>& descriptions);

protected:
    Session(Source source, DataSet data, View view, Activity& activity);

    /// What the failure of a result is put down to.
    enum class Failure : std::uint8_t { OfTheData, OfTheView };

    /// Has it count for isPaused(), and its failures dealt with.
    void add(Result& result, Failure failure = Failure::OfTheData);
    /// Says that the present view fits.
    void acceptView() { m_accepted = view(); }

private:
    void takeBack(const QString& reason);

    Activity& m_activity;
    Source m_source;
    DataSet m_data;
    ViewState m_state;
    TensorCursor m_cursor{m_activity};
    std::vector<Result*> m_results;
    std::optional<View> m_accepted;
    bool m_isDroppingForNow = false;
    Job m_fitJob{m_activity, tr("Preparing")};
};

} // namespace tensorscope
