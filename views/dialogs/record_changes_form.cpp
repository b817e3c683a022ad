#include "views/dialogs/record_changes_form.h"

#include "model/query/filter/filter.h"
#include "views/dialogs/form_dialog.h"
#include "views/dialogs/record_dialogs.h"
#include <QRegularExpression>

namespace tensorscope {
namespace {

bool selectsBy(const View& view, const std::string& column)
{
    const auto uses = [&column](const std::string& expression) {
        const Filter filter(expression.empty() ? "true" : expression);
        return filter.usesFindings() || filter.addNeeds(ColumnChoice::only({})).includes(column);
    };
    const auto isCompared = [&column](const std::string& name) { return name == column || name == "*"; };
    return uses(view.where) || (view.limit && uses(view.sort)) || std::ranges::any_of(view.unique, isCompared);
}

} // namespace

RecordChangesForm::RecordChangesForm(const std::vector<std::string>& columns) : m_columns(columns)
{
    for (const std::string& name : columns)
        m_unique->addItem(tr("One for each %1").arg(shown(name, 60)));
    m_seed->setAccessibleName(tr("Seed"));
    m_seed->setRange(0, std::numeric_limits<int>::max());
    m_seed->setPrefix(tr("seed "));
    stack(this, {m_set, row({Stretched{m_unique}, Stretched{m_sample}, m_shuffle, m_seed}, 0)})->setSpacing(6);
    for (const QLineEdit* edit : {m_set, m_sample})
        connect(edit, &QLineEdit::textChanged, this, &RecordChangesForm::changed);
    connect(m_unique, &QComboBox::currentIndexChanged, this, &RecordChangesForm::changed);
    connect(m_shuffle, &QCheckBox::toggled, this, &RecordChangesForm::changed);
    connect(m_seed, &QSpinBox::valueChanged, this, &RecordChangesForm::changed);
}

void RecordChangesForm::fitTo(const View& view)
{
    // Each of these comes before a limit, and would change what that leaves.
    m_unique->setEnabled(!view.limit && !view.sample && view.unique.empty());
    m_sample->setEnabled(!view.limit && !view.sample);
    m_shuffle->setEnabled(!view.limit && !view.isShuffled);
    m_seed->setEnabled(!view.sample && !view.isShuffled && (m_shuffle->isChecked() || !m_sample->text().isEmpty()));
}

std::vector<Assignment> RecordChangesForm::assignments() const
{
    static const QRegularExpression untilSemicolon(R"re((?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^;])+)re");
    std::vector<Assignment> all;
    for (const QRegularExpressionMatch& match : untilSemicolon.globalMatch(m_set->text())) {
        if (const QString text = match.captured().trimmed(); !text.isEmpty())
            Filter{all.emplace_back(Assignment::parse(text.toStdString())).expression, "expression"};
    }
    return all;
}

View RecordChangesForm::appliedTo(View view) const
try {
    for (const Assignment& assignment : assignments()) {
        if (selectsBy(view, assignment.column))
            throw Error("the selection may use \"{}\", and would see its new values. Set it first, and then filter.",
                        assignment.column);
        view.assignments.push_back(assignment);
        if (!view.columns.empty() && std::ranges::count(view.columns, assignment.column) == 0)
            view.columns.push_back(assignment.column);
    }
    if (m_unique->isEnabledTo(this) && m_unique->currentIndex() > 0)
        view.unique = {m_unique->currentIndex() == 1 ? "*" : m_columns[m_unique->currentIndex() - 2]};
    if (const QString size = m_sample->text().remove(',').trimmed(); m_sample->isEnabledTo(this) && !size.isEmpty())
        view.sample = SampleSize::parse(size.toStdString());
    if (m_shuffle->isEnabledTo(this) && m_shuffle->isChecked()) {
        view.setOrder({}, false);
        view.isShuffled = true;
    }
    if (m_seed->isEnabledTo(this))
        view.seed = m_seed->value();
    view.dropMeaningless();
    return view;
} catch (const FilterError&) {
    throw;
} catch (const Error& error) {
    throw Error("For the changes, {}", error.what());
}

void askForRecordChanges(QWidget* parent, RecordSession& session)
{
    auto* dialog = new FormDialog(parent, QObject::tr("Compute, Sample or Shuffle"));
    auto* form = new RecordChangesForm(session.columns().names());
    const auto fit = [form, &session] { form->fitTo(session.view()); };
    QObject::connect(form, &RecordChangesForm::changed, dialog, fit);
    fit();
    form->setMinimumWidth(80 * form->fontMetrics().averageCharWidth());
    dialog->form().addRow(form);
    dialog->ask([&session, form] {
        View view = form->appliedTo(session.view());
        if (view.assignments != session.view().assignments)
            view.place.selected = view.assignments.back().column;
        session.state().set(view);
    });
}

} // namespace tensorscope
