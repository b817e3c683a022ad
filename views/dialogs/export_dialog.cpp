#include "views/dialogs/export_dialog.h"

#include "model/export/export_preview.h"
#include "model/io/process.h"
#include "views/common/file_dialogs.h"

#include "model/analysis/checks/filter_text.h"
#include "model/loader/error_text.h"
#include <QClipboard>
#include <QDialogButtonBox>
#include <QDir>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QHeaderView>
#include <QSettings>

namespace tensorscope {

ExportDialog::ExportDialog(QWidget* parent, ExportOffer offer, Activity& activity)
    : QDialog(parent), m_offer(std::move(offer)), m_activity(activity)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export"));
    fillChoices();
    layOut();

    for (const QComboBox* choice : {m_scope, m_columns, m_floatType, m_splitKey})
        connect(choice, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
    for (const QCheckBox* box : {m_replace, m_skipDamaged, m_named, m_rawText})
        connect(box, &QCheckBox::toggled, this, &ExportDialog::refresh);
    connect(m_splits, &QComboBox::currentTextChanged, this, &ExportDialog::refresh);
    if (m_recordChanges)
        connect(m_recordChanges, &RecordChangesForm::changed, this, &ExportDialog::refresh);
    if (m_changes)
        connect(m_changes, &TensorChangesForm::changed, this, &ExportDialog::refresh);
    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::changeSuffix);
    connect(m_shards, &QSpinBox::valueChanged, this, &ExportDialog::refresh);
    connect(m_output, &QLineEdit::textChanged, this, [this](const QString& name) {
        for (int i = 0; i < m_format->count(); ++i) {
            const std::string_view suffix = traitsOf(static_cast<ExportFormat>(m_format->itemData(i).toInt())).suffix;
            if (!suffix.empty() && name.endsWith(qs(suffix)))
                m_format->setCurrentIndex(i);
        }
        refresh();
    });
    m_previewTimer.setSingleShot(true);
    connect(&m_previewTimer, &QTimer::timeout, this, &ExportDialog::preview);
    connect(&m_progressTimer, &QTimer::timeout, this,
            [this] { m_progress->setValue(qRound(m_exportJob.fraction() * 100)); });
    connect(&m_previewJob, &Job::failed, this, [this](const QString& message) {
        showText(message);
        m_status->show(tr("This cannot be exported as it is."), Tone::Bad);
    });
    connect(&m_exportJob, &Job::failed, this, [this](const QString& message) {
        setBusy(false);
        showText(message);
        m_status->show(tr("Nothing was written."), Tone::Bad);
    });
    connect(&m_exportJob, &Job::stoppedByUser, this, [this] { setBusy(false); });
    changeSuffix();
}

void ExportDialog::fillChoices()
{
    for (const ExportScope& scope : m_offer.scopes)
        m_scope->addItem(scope.title);
    for (const auto& [title, names] : m_offer.columnChoices)
        m_columns->addItem(title);
    for (const ExportFormatTraits& traits : exportFormats()) {
        if (hasRecords() ? traits.takesRecords : traits.takesTensors)
            m_format->addItem(qs(traits.title), static_cast<int>(traits.format));
    }
    m_format->setCurrentIndex(m_format->findData(static_cast<int>(m_offer.format)));
    for (const std::string& name : m_offer.columns)
        m_splitKey->addItem(tr("Keep each %1 together").arg(shown(name, 60)));
    m_splits->setEditable(true);
    m_splits->lineEdit()->setPlaceholderText(tr("None, or as in train=90,test=10"));
    if (hasRecords())
        m_recordChanges = new RecordChangesForm(m_offer.columns);
    else
        m_changes = new TensorChangesForm(std::get<TensorSetPtr>(m_offer.data)->info());
    m_shards->setAccessibleName(tr("Shards"));
    m_shards->setRange(0, 99'999);
    m_shards->setSpecialValueText(tr("One file"));
    m_shards->setSuffix(tr(" shards"));
    m_skipDamaged->setChecked(m_offer.skipsDamaged);
    m_named->setChecked(true);
    if (!m_offer.scopes.front().view.dates.empty())
        m_named->setText(tr("Names and dates as text"));
    m_rawText->setToolTip(
        tr("Without this, text that a spreadsheet would run as a formula gains a leading apostrophe."));
    m_output->setText(QDir(QSettings().value("export/folder", qs(withHomeExpanded("~").native())).toString())
                          .filePath(qs(m_offer.stem)));
}

void ExportDialog::layOut()
{
    const auto browse = [this] {
        askForTarget(this, m_output->text(), {}, [this](const Path& path) {
            m_output->setText(qs(path.native()));
            m_agreedOutput = m_output->text();
            refresh();
        });
    };
    m_form->setContentsMargins({});
    m_form->addRow(hasRecords() ? tr("&Records") : tr("&Tensors"), m_scope);
    if (hasRecords())
        m_form->addRow(tr("&Columns"), m_columns);
    m_form->addRow(tr("Changes"), hasRecords() ? static_cast<QWidget*>(m_recordChanges) : m_changes);
    m_form->addRow(tr("Splits"), row({Stretched{m_splits}, Stretched{m_splitKey}}, 0));
    m_form->setRowVisible(m_form->rowCount() - 1, hasRecords());
    m_form->addRow(tr("Format"), row({Stretched{m_format}, m_shards, m_floatType}, 0));
    m_form->addRow(tr("To"), row({Stretched{m_output}, toolButton(tr("Browse…"), {}, this, browse)}, 0));
    m_form->addRow(QString(), row({m_replace, m_skipDamaged, m_named, m_rawText, Stretch()}, 0));
    m_columns->setParent(m_choices);
    m_columns->setVisible(hasRecords());
    m_floatType->setHidden(hasRecords());

    m_preview->setAccessibleName(tr("Preview"));
    m_preview->setReadOnly(true);
    m_table->setAccessibleName(tr("Preview table"));
    m_table->setEditTriggers(QTableView::NoEditTriggers);
    m_table->setWordWrap(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setMaximumSectionSize(40 * fontMetrics().averageCharWidth());
    m_table->hide();
    m_command->setReadOnly(true);
    for (QWidget* code : std::initializer_list<QWidget*>{m_preview, m_command})
        code->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_command->setMaxLength(1 << 22);
    m_status->setAccessibleName(tr("Export status"));
    m_progress->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_close = buttons->button(QDialogButtonBox::Close);
    m_export = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::start);
    connect(buttons, &QDialogButtonBox::rejected, this, &ExportDialog::reject);

    QToolButton* copy =
        toolButton(tr("Copy Command"), {}, this, [this] { QGuiApplication::clipboard()->setText(m_command->text()); });
    QBoxLayout* all =
        stack(this, {m_choices, Stretched{m_table}, Stretched{m_preview}, row({Stretched{m_command}, copy}, 0),
                     row({Stretched{m_status}, m_progress, buttons}, 0)});
    all->setContentsMargins(12, 12, 12, 12);
    all->setSpacing(8);
    m_export->setDefault(true); // Only now does it know its dialog.
    resize(800, hasRecords() ? 620 : 520);
}

View ExportDialog::chosenView() const
{
    View view = m_offer.scopes[m_scope->currentIndex()].view;
    if (!hasRecords()) {
        view.add(m_changes->changes());
        return view;
    }
    view.columns = m_offer.columnChoices[m_columns->currentIndex()].second;
    view = m_recordChanges->appliedTo(view);
    if (!writesNames() && view.where.empty() && view.sort.empty() &&
        view.assignments.empty()) { // Nothing has a use for them.
        if (copiesWholeRecords(std::get<IndexedRecordsPtr>(m_offer.data)->info(), view, format()) &&
            view.unique.empty())
            view.decodings.clear();
        view.dates.clear();
        view.labels.clear();
        view.vocabularies.clear();
    }
    return view;
}

ExportOptions ExportDialog::chosenOptions() const
{
    const std::uint32_t shards = m_shards->isHidden() ? 0 : m_shards->value();
    const bool isOneFile = shards == 0 && m_splits->currentText().isEmpty() && !traitsOf(format()).suffix.empty();
    const std::string splits = m_splits->currentText().trimmed().toStdString();
    const int key = splits.empty() ? 0 : m_splitKey->currentIndex();
    return {.output = fullPath(withHomeExpanded(m_output->text().toStdString())),
            .format = format(),
            .replaces = m_replace->isChecked() || (isOneFile && m_output->text() == m_agreedOutput),
            .keepsEarlierParts = !m_replace->isChecked(),
            .skipsDamaged = m_skipDamaged->isChecked(),
            .rawText = !m_rawText->isHidden() && m_rawText->isChecked(),
            .rawIds = !writesNames() && !chosenView().namedColumns().empty(),
            .shards = shards,
            .splits = splits.empty() ? std::vector<SplitShare>() : parseSplits(splits),
            .splitKey = key == 0 ? "" : filterName(m_offer.columns[key - 1]),
            .floatType =
                m_floatType->currentIndex() > 0 ? dtypeNamed(m_floatType->currentText().toStdString()) : std::nullopt,
            .otherInputs = m_activity.inputs()};
}

void ExportDialog::changeSuffix()
{
    QString name = m_output->text();
    for (const ExportFormatTraits& traits : exportFormats()) {
        if (m_output->text().endsWith(qs(traits.suffix)) && !traits.suffix.empty())
            name = m_output->text().chopped(std::ssize(traits.suffix));
    }
    name += qs(traitsOf(format()).suffix);
    if (name != m_output->text())
        m_output->setText(name);
    refresh();
}

void ExportDialog::refresh()
try {
    m_shards->setVisible(isRecordFile(format()));
    m_rawText->setVisible(format() == ExportFormat::Csv || format() == ExportFormat::Tsv ||
                          format() == ExportFormat::Files);
    m_named->setVisible(!isRecordFile(format()) && !m_offer.scopes.front().view.namedColumns().empty());
    m_splitKey->setEnabled(!m_splits->currentText().isEmpty());
    if (m_recordChanges)
        m_recordChanges->fitTo(m_offer.scopes[m_scope->currentIndex()].view);
    m_command->setText(qs(exportCommand(chosenView(), chosenOptions())));
    m_command->setCursorPosition(0);
    m_export->setEnabled(true);
    m_previewTimer.start(m_status->text().isEmpty() ? 0 : 120);
} catch (const Error& error) {
    m_previewTimer.stop();
    m_previewJob.cancel();
    m_export->setEnabled(false);
    m_command->clear();
    showText(errorText(error));
    m_status->show(tr("This cannot be exported as it is."), Tone::Bad);
}

void ExportDialog::preview()
{
    const auto work = [data = m_offer.data, view = chosenView(), options = chosenOptions(), findings = m_offer.findings,
                       count = m_offer.scopes[m_scope->currentIndex()].count](Job::Context& job) {
        return previewExport(data, view, options, count, job.progress, findings);
    };
    m_previewJob.start(work, [this](const ExportPreview& preview) { showPreview(preview); });
}

void ExportDialog::showText(const QString& text)
{
    m_table->hide();
    m_preview->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    m_preview->setPlainText(text);
    m_preview->show();
}

void ExportDialog::showPreview(const ExportPreview& preview)
{
    showText(qs(preview.text));
    m_preview->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_status->show(tr("About %1").arg(qs(humanSize(preview.estimatedBytes))), Tone::Muted);
    if (preview.table.empty())
        return;
    m_table->clear();
    m_table->setRowCount(static_cast<int>(preview.table.size()) - 1);
    m_table->setColumnCount(static_cast<int>(preview.table.front().size()));
    for (int column = 0; column < m_table->columnCount(); ++column) {
        m_table->setHorizontalHeaderItem(column, new QTableWidgetItem(qs(preview.table.front()[column])));
        for (int row = 0; row < m_table->rowCount(); ++row)
            m_table->setItem(row, column, new QTableWidgetItem(qs(preview.table[row + 1][column])));
    }
    m_table->resizeColumnsToContents();
    m_table->show();
    m_preview->setHidden(preview.text.empty());
}

void ExportDialog::start()
{
    m_previewTimer.stop();
    m_previewJob.cancel();
    setBusy(true);
    m_status->show(tr("Exporting…"), Tone::Muted);
    const auto work = [data = m_offer.data, view = chosenView(), options = chosenOptions(),
                       findings = m_offer.findings](Job::Context& job) {
        return exportView(data, view, options, job.progress, findings);
    };
    m_exportJob.start(work, [this](const ExportReport& report) { finish(report); });
}

void ExportDialog::finish(const ExportReport& report)
{
    setBusy(false);
    QStringList lines;
    for (const Problem& problem : report.problems)
        lines << (report.isWritten ? tr("Left out: ") : QString()) + shown(problem.text());
    for (const std::string& note : report.notes)
        lines << shown(note);
    if (report.defusedCells > 0)
        lines << tr("%1 that a spreadsheet would run as a formula gained a leading '. \"%2\" turns that off.")
                     .arg(qs(counted(report.defusedCells, "cell")), m_rawText->text());
    if (!report.isWritten) {
        showText(lines.join('\n'));
        return m_status->show(
            tr("Nothing was written, because of damage. Tick \"%1\" to write the rest.").arg(m_skipDamaged->text()),
            Tone::Bad);
    }
    const Path output = chosenOptions().output;
    QSettings().setValue("export/folder", qs(output.parent_path().native()));
    const QString outcome =
        tr("Wrote %1 to %2").arg(qs(counted(report.count, hasRecords() ? "record" : "tensor")), shown(output.native()));
    Q_EMIT m_activity.succeeded(outcome);
    Q_EMIT exported(output, m_changes ? m_changes->changes() : TensorChanges());
    if (lines.isEmpty())
        return accept();
    showText(lines.join('\n'));
    m_status->show(outcome, Tone::Plain);
    m_close->setDefault(true);
}

void ExportDialog::setBusy(bool isBusy)
{
    m_choices->setDisabled(isBusy);
    m_export->setDisabled(isBusy);
    m_close->setText(isBusy ? tr("Cancel") : tr("Close"));
    m_progress->setVisible(isBusy);
    if (isBusy)
        m_progressTimer.start(100);
    else
        m_progressTimer.stop();
}

void ExportDialog::reject()
{
    if (!m_exportJob.isRunning())
        return QDialog::reject();
    m_exportJob.cancel();
    setBusy(false);
    m_status->show(tr("Cancelled."), Tone::Muted);
}

} // namespace tensorscope
