#pragma once

#include "model/items/result_lists.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"

namespace tensorscope {

/// Damage, findings and warnings in one list.
class ProblemsPane : public QWidget {
    Q_OBJECT

public:
    explicit ProblemsPane(Activity& activity);

    /// `state` says what has not been looked at yet, if anything.
    void setTroubles(Troubles troubles, const QString& state);
    const Troubles& troubles() const { return *m_troubles; }
    void addControl(QWidget* widget) { m_controls->addWidget(widget); }

Q_SIGNALS:
    void findingChosen(const tensorscope::Finding& finding);
    void problemChosen(const tensorscope::Problem& problem);
    void repairRequested();

private:
    void choose(const QModelIndex& index);

    std::shared_ptr<const Troubles> m_troubles = std::make_shared<Troubles>();
    Label* m_state = new Label({}, Tone::Muted);
    QToolButton* m_repair;
    QBoxLayout* m_controls = row({}, 0);
    ListView* m_list;
};

} // namespace tensorscope
