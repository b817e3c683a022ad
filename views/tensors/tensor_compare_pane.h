#pragma once

#include "model/analysis/tensors/tensor_comparison.h"
#include "model/formats/source.h"
#include "model/loader/distribution.h"
#include "model/loader/tensor_cursor.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/tensors/tensor_changes_form.h"

namespace tensorscope {

/// Two sets of tensors side by side, largest change first, with a heatmap of the chosen difference.
class TensorComparePane : public QWidget {
    Q_OBJECT

public:
    /// `changes` are made to A first, if there are any.
    TensorComparePane(TensorSetPtr a, const QString& nameOfA, Source b, const TensorSelection* changes,
                      Activity& activity);

    /// Narrows the list. False, with every tensor listed, for a filter on figures that a comparison does not have.
    bool setFilter(const std::string& filter);

Q_SIGNALS:
    void pairChosen(const QString& name, const std::vector<tensorscope::DistributionSource>& sides);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Result {
        TensorSetPtr a;
        TensorSetPtr b;
        std::shared_ptr<const TensorComparison> comparison;
    };

    void compare();
    void listChanges();
    void choose(std::size_t item);

    TensorSetPtr m_stored;
    Source m_other;
    Result m_result;
    std::string m_filter;
    TensorCursor m_difference;
    Label* m_verdict = new Label;
    TensorChangesForm* m_form;
    ListView* m_changes;
    QWidget* m_heatmap;
    Job m_job;
};

} // namespace tensorscope
