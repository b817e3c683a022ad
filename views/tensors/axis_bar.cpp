#include "views/tensors/axis_bar.h"

#include <QDoubleSpinBox>

namespace tensorscope {

AxisBar::AxisBar(TensorCursor& cursor) : m_cursor(cursor)
{
    using Landmark = TensorCursor::Landmark;
    const auto jump = [this](const QString& text, const QString& tip, Landmark landmark) {
        QToolButton* button = toolButton(text, {}, this, [this, landmark] { m_cursor.seek(landmark); });
        button->setToolTip(tip);
        return button;
    };
    m_slice->setFixedWidth(fontMetrics().horizontalAdvance(m_slice->placeholderText()) + 16);
    m_readOut->setAccessibleName(tr("Read-out"));
    m_facts->setAccessibleName(tr("Tensor facts"));
    m_axes->setLayout(
        row({new Label(tr("Down")), m_rows, new Label(tr("Across")), m_columns, m_steppers, Stretch()}, 3));
    m_secondLine = row({jump(tr("Min"), tr("Jump to the least value"), Landmark::Minimum),
                        jump(tr("Max"), tr("Jump to the greatest value"), Landmark::Maximum),
                        jump(tr("Next NaN"), tr("Jump to the next NaN or infinity"), Landmark::NextNonFinite),
                        Stretched{m_readOut}},
                       3);
    stack(this, {row({m_title, Stretched{m_facts}, m_slice}, 3), m_axes, m_secondLine});
    m_axes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // A tensor of high rank must not widen the window.

    connect(m_slice, &QLineEdit::editingFinished, this, &AxisBar::applySlice);
    connect(m_rows, &QComboBox::activated, this, [this] { chooseAxes(true); });
    connect(m_columns, &QComboBox::activated, this, [this] { chooseAxes(false); });
    connect(&cursor, &TensorCursor::sliceChanged, this, &AxisBar::refreshTitle);
    connect(&cursor, &TensorCursor::trustChanged, this, &AxisBar::refreshTitle);
    connect(&cursor, &TensorCursor::planeChanged, this, &AxisBar::refreshAxes);
    connect(&cursor, &TensorCursor::notFound, this, [this] { setReadOut(tr("There is no such value.")); });
    refreshTitle();
    refreshAxes();
}

void AxisBar::applySlice()
{
    try {
        m_cursor.setSlice(m_slice->text().trimmed().toStdString());
        setReadOut({});
    } catch (const Error& error) {
        m_readOut->show(shown(error.what()), Tone::Bad);
    }
}

void AxisBar::refreshTitle()
{
    setEnabled(m_cursor.hasTensor());
    m_title->setText(m_cursor.hasTensor() ? shown(m_cursor.tensor().label(), 200) : QString());
    if (!m_slice->hasFocus())
        m_slice->setText(qs(m_cursor.slice()));
    if (!m_cursor.hasTensor())
        return m_facts->clear();
    const TensorInfo& tensor = m_cursor.tensor();
    const QString facts = qs(tensor.typeText() + " " + shapeText(tensor.shape) +
                             (m_cursor.slice().empty() ? "" : " → " + shapeText(m_cursor.slicedShape())));
    switch (m_cursor.trust()) {
    case TensorCursor::Trust::NotYetChecked: return m_facts->show(tr("%1, not yet checked").arg(facts), Tone::Warning);
    case TensorCursor::Trust::Damaged: return m_facts->show(tr("%1, damaged").arg(facts), Tone::Bad);
    case TensorCursor::Trust::Intact: return m_facts->show(facts, Tone::Muted);
    }
}

void AxisBar::refreshAxes()
{
    setReadOut({});
    const Shape shape = m_cursor.slicedShape();
    if (m_shape != shape) {
        m_shape = shape;
        qDeleteAll(m_axes->findChildren<QDoubleSpinBox*>());
        m_rows->clear();
        m_columns->clear();
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            for (QComboBox* choice : {m_rows, m_columns})
                choice->addItem(tr("axis %1 (%2)").arg(axis).arg(qs(grouped(shape[axis]))));
            auto* stepper = new QDoubleSpinBox; // A plain spin box ends at 2^31.
            stepper->setAccessibleName(tr("Position on axis %1").arg(axis));
            stepper->setDecimals(0);
            stepper->setPrefix(tr("axis %1 at ").arg(axis));
            stepper->setRange(0, static_cast<double>(std::max<std::int64_t>(shape[axis] - 1, 0)));
            m_steppers->addWidget(stepper);
            connect(stepper, &QDoubleSpinBox::valueChanged, this,
                    [this, axis](double value) { m_cursor.setPosition(axis, std::llround(value)); });
        }
        for (QComboBox* choice : {m_rows, m_columns})
            choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    }
    m_axes->setHidden(shape.size() < 3);
    m_rows->setCurrentIndex(static_cast<int>(m_cursor.rowAxis()));
    m_columns->setCurrentIndex(static_cast<int>(m_cursor.columnAxis()));
    for (std::size_t axis = 0; QDoubleSpinBox* stepper : m_axes->findChildren<QDoubleSpinBox*>()) {
        const QSignalBlocker blocker(stepper);
        stepper->setValue(static_cast<double>(m_cursor.position()[axis]));
        stepper->setHidden(axis == m_cursor.rowAxis() || axis == m_cursor.columnAxis());
        ++axis;
    }
}

void AxisBar::chooseAxes(bool rowsChanged)
{
    const auto rows = static_cast<std::size_t>(m_rows->currentIndex());
    const auto columns = static_cast<std::size_t>(m_columns->currentIndex());
    if (rows != columns)
        m_cursor.setAxes(rows, columns);
    else // Choosing the other's axis swaps the two.
        m_cursor.setAxes(rowsChanged ? rows : m_cursor.columnAxis(), rowsChanged ? m_cursor.rowAxis() : columns);
}

} // namespace tensorscope
