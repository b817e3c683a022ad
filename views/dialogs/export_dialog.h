#pragma once

#include "model/loader/job.h"
#include "views/common/controls.h"
#include "views/dialogs/export_choices.h"
#include "views/dialogs/tensor_changes_form.h"

#include "model/export/export_preview.h"
#include "views/dialogs/record_changes_form.h"
#include <QDialog>
#include <QFormLayout>
#include <QProgressBar>
#include <QSpinBox>
#include <QTableWidget>
#include <QTimer>

namespace tensorscope {

/// Exports whatever is selected, with a preview, an estimate of the size, and the command that does the same.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, ExportOffer offer, Activity& activity);

    void reject() override;

Q_SIGNALS:
    void exported(const tensorscope::Path& output, const tensorscope::TensorChanges& changes);

private:
    bool hasRecords() const { return std::holds_alternative<IndexedRecordsPtr>(m_offer.data); }
    ExportFormat format() const { return static_cast<ExportFormat>(m_format->currentData().toInt()); }
    /// These two throw Error for what is mistyped.
    View chosenView() const;
    ExportOptions chosenOptions() const;
    bool writesNames() const { return !m_named->isHidden() && m_named->isChecked(); }
    void fillChoices();
    void layOut();
    void changeSuffix();
    void refresh();
    void preview();
    void showPreview(const ExportPreview& preview);
    void showText(const QString& text);
    void start();
    void finish(const ExportReport& report);
    void setBusy(bool isBusy);

    ExportOffer m_offer;
    Activity& m_activity;
    QWidget* m_choices = new QWidget;
    QFormLayout* m_form = new QFormLayout(m_choices);
    QComboBox* m_scope = comboBox(tr("What to export"));
    QComboBox* m_columns = comboBox(tr("Columns"));
    QComboBox* m_format = comboBox(tr("Format"));
    QComboBox* m_floatType = comboBox(tr("Float type"), {tr("As they are"), "float32", "bfloat16", "float16", "float64",
                                                         "float8_e4m3fn", "float8_e5m2"});
    QSpinBox* m_shards = new QSpinBox;
    TensorChangesForm* m_changes = nullptr;
    RecordChangesForm* m_recordChanges = nullptr;
    QComboBox* m_splits = comboBox(tr("Splits"), {QString(), "train=90,test=10", "train=80,validation=10,test=10"});
    QComboBox* m_splitKey = comboBox(tr("Keep together"), {tr("Each record by itself")});
    QLineEdit* m_output = lineEdit(tr("Output"), {});
    QCheckBox* m_replace = new QCheckBox(tr("Replace existing files"));
    QCheckBox* m_skipDamaged = new QCheckBox(tr("Leave out what is damaged"));
    QCheckBox* m_named = new QCheckBox(tr("Ids as names"));
    QCheckBox* m_rawText = new QCheckBox(tr("Raw text"));
    QPlainTextEdit* m_preview = new QPlainTextEdit;
    QTableWidget* m_table = new QTableWidget;
    QLineEdit* m_command = lineEdit(tr("Command"), {});
    Label* m_status = new Label;
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_export = nullptr;
    QPushButton* m_close = nullptr;
    QString m_agreedOutput; ///< The one file that the file dialog has asked about.
    QTimer m_previewTimer;
    QTimer m_progressTimer;
    Job m_previewJob{m_activity};
    Job m_exportJob{m_activity, tr("Exporting")};
};

} // namespace tensorscope
