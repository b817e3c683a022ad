#pragma once

#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/pane.h"

namespace tensorscope {

/// What comparing records and comparing tensors share. It compares while it is on screen and out of date.
class ComparePane : public Pane {
    Q_OBJECT

public:
    bool isUseful() const override { return !m_session.view().comparison.paths.empty(); }
    std::string command() const override;

protected:
    explicit ComparePane(Session& session);

    /// Starts the work on `job()`.
    virtual void compare(const View& a, const View& b) = 0;
    /// Sets the controls from the view.
    virtual void showOptions(const Comparison& comparison) = 0;
    void editComparison(const std::function<void(Comparison&)>& change);

    Job& job() { return m_job; }
    ListView* changes() const { return m_changes; }
    QWidget* verdict() const { return m_verdict; }
    /// Shows this as the verdict.
    void tell(const QString& text, Tone tone);
    /// "A: run/ckpt-8", and the same for B.
    const QStringList& sideNames() const { return m_names; }
    /// The names of the two sides, `controls`, and a button that ends the comparison.
    QLayout* titleRow(QWidget* controls);
    /// Opens B on another thread.
    static DataSet open(const View& b, Progress& progress);

    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Session& m_session;
    std::optional<View> m_compared;
    Label* m_title = (new Label)->bold();
    QStringList m_names;
    QLabel* m_verdict = paragraph();
    ListView* m_changes;
    Job m_job;
};

} // namespace tensorscope
