#pragma once

#include "model/query/tensor_selection.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace tensorscope {

/// What to make of tensors before they are exported or compared.
class TensorChangesForm : public QWidget {
    Q_OBJECT

public:
    explicit TensorChangesForm(const TensorSetInfo& tensors);

    TensorChanges changes() const;
    void setChanges(const TensorChanges& changes);

Q_SIGNALS:
    void changed();

private:
    std::vector<std::string> m_pytorchRules;
    QCheckBox* m_weightsOnly = new QCheckBox(tr("No optimizer state"));
    QCheckBox* m_readable = new QCheckBox(tr("Readable names"));
    QCheckBox* m_pytorch = new QCheckBox(tr("PyTorch's kernel layouts"));
    QPlainTextEdit* m_renames = new QPlainTextEdit;
};

} // namespace tensorscope
