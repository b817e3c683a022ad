#pragma once

#include "model/loader/tensors/tensor_cursor.h"
#include "views/common/controls.h"

namespace tensorscope {

/// Drives a cursor: the slice, the two axes that are shown, the position along the others, and jumps.
class AxisBar : public QWidget {
    Q_OBJECT

public:
    explicit AxisBar(TensorCursor& cursor);

    /// Adds a control of the owner's at the end of the second line.
    void addControl(QWidget* widget) { m_secondLine->addWidget(widget); }
    void setReadOut(const QString& text) { m_readOut->show(text, Tone::Muted); }

private:
    void applySlice();
    void refreshTitle();
    void refreshAxes();
    void chooseAxes(bool rowsChanged);

    TensorCursor& m_cursor;
    Label* m_title = (new Label)->bold();
    Label* m_facts = new Label({}, Tone::Muted);
    Label* m_readOut = new Label({}, Tone::Muted);
    QLineEdit* m_slice = lineEdit(tr("Slice"), tr("Slice, as in 2, :, 1:9:2"));
    QWidget* m_axes = new QWidget;
    QComboBox* m_rows = comboBox(tr("Axis down"), {" "});
    QComboBox* m_columns = comboBox(tr("Axis across"), {" "});
    QBoxLayout* m_steppers = row({}, 0);
    QBoxLayout* m_secondLine;
    Shape m_shape;
};

} // namespace tensorscope
