#include "views/dialogs/tensor_changes_form.h"

#include "model/loader/qt_text.h"
#include "views/common/controls.h"

namespace tensorscope {

TensorChangesForm::TensorChangesForm(const TensorSetInfo& tensors) : m_pytorchRules(pytorchTransposes(tensors))
{
    m_pytorch->setEnabled(!m_pytorchRules.empty());
    m_pytorch->setToolTip(tr("Puts the outputs of dense and convolution kernels first. A square kernel that is left as "
                             "it is loads without an error, and is wrong."));
    m_renames->setAccessibleName(tr("Renames"));
    m_renames->setPlaceholderText(tr("Renames, one REGEX=TEXT a line, as in  kernel$=weight"));
    m_renames->setTabChangesFocus(true);
    m_renames->setFixedHeight(fontMetrics().height() * 3 + 12);
    stack(this, {row({m_weightsOnly, m_readable, m_pytorch, Stretch()}, 0), m_renames})->setSpacing(4);
    for (const QCheckBox* box : {m_weightsOnly, m_readable, m_pytorch})
        connect(box, &QCheckBox::toggled, this, &TensorChangesForm::changed);
    connect(m_renames, &QPlainTextEdit::textChanged, this, &TensorChangesForm::changed);
}

void TensorChangesForm::setChanges(const TensorChanges& changes)
{
    if (!changes.transposes.empty())
        m_pytorchRules = changes.transposes;
    m_weightsOnly->setChecked(changes.weightsOnly);
    m_readable->setChecked(changes.readableNames);
    m_pytorch->setChecked(!changes.transposes.empty());
    m_renames->setPlainText(qs(fmt::format("{}", fmt::join(changes.renames, "\n"))));
}

TensorChanges TensorChangesForm::changes() const
{
    TensorChanges changes;
    changes.weightsOnly = m_weightsOnly->isChecked();
    changes.readableNames = m_readable->isChecked();
    if (m_pytorch->isChecked())
        changes.transposes = m_pytorchRules;
    for (const QString& line : m_renames->toPlainText().split('\n', Qt::SkipEmptyParts))
        changes.renames.push_back(line.toStdString());
    return changes;
}

} // namespace tensorscope
