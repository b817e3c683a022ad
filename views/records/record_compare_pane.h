#pragma once

#include "model/analysis/records/record_comparison.h"
#include "model/formats/source.h"
#include "model/loader/distribution.h"
#include "model/loader/record_session.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"

namespace tensorscope {

/// The visible records against another data set: features ranked by how far they moved, and the records in both.
class RecordComparePane : public QWidget {
    Q_OBJECT

public:
    RecordComparePane(RecordSession& session, const QString& nameOfA, Source b);

Q_SIGNALS:
    void pairChosen(const QString& name, const std::vector<tensorscope::DistributionSource>& sides);
    void filterRequested(const std::string& filter);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void compare();
    void choose(std::size_t item);

    RecordSession& m_session;
    Source m_other;
    RecordSetPtr m_a;
    RecordSetPtr m_b;
    std::shared_ptr<const RecordComparison> m_comparison;
    Label* m_verdict = new Label;
    QComboBox* m_basis = comboBox(tr("Compared columns"));
    QToolButton* m_showShared;
    ListView* m_changes;
    Job m_job;
};

} // namespace tensorscope
