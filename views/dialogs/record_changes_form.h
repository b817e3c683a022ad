#pragma once

#include "model/view/view.h"
#include "views/common/controls.h"
#include <QCheckBox>
#include <QSpinBox>

namespace tensorscope {

/// What can be made of records on top of a view: new values, no copies, a sample and a shuffle.
class RecordChangesForm : public QWidget {
    Q_OBJECT

public:
    explicit RecordChangesForm(const std::vector<std::string>& columns);

    /// Offers only what leaves the view's records as they are, or chooses among them.
    void fitTo(const View& view);
    /// Throws Error for what is mistyped.
    View appliedTo(View view) const;

Q_SIGNALS:
    void changed();

private:
    std::vector<Assignment> assignments() const;

    std::vector<std::string> m_columns;
    QLineEdit* m_set =
        lineEdit(tr("Set"), tr("Set columns, as in  label=if(label == 7, 2, label); long=len(text) > 9"));
    QComboBox* m_unique = comboBox(tr("Duplicates"), {tr("Keep duplicates"), tr("Drop duplicate records")});
    QLineEdit* m_sample = lineEdit(tr("Sample"), tr("Sample: 1000 or 5%"));
    QCheckBox* m_shuffle = new QCheckBox(tr("Shuffle"));
    QSpinBox* m_seed = new QSpinBox;
};

} // namespace tensorscope
