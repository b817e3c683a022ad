#include "model/loader/records/record_session.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/content/raster.h"
#include "model/analysis/reports/source_report.h"
#include "model/data/text.h"
#include "model/loader/qt_text.h"

namespace tensorscope {

RecordSession::RecordSession(Source source, const IndexedRecordsPtr& stored, View view, Activity& activity)
    : Session(std::move(source), stored, std::move(view), activity), m_reading(stored, state(), activity),
      m_index(stored, m_reading, activity), m_selection(m_reading, state(), activity),
      m_rows(m_index, m_reading, m_selection, state(), activity), m_statistics(m_selection, activity),
      m_boxes(m_reading, m_columns, activity), m_findings(m_reading, m_statistics, state(), activity),
      m_current(m_rows, m_reading, state(), activity), m_log(stored, m_selection, state(), activity),
      m_marks(stored, state(), activity)
{
    add(m_index);
    add(m_reading, Failure::OfTheView);
    add(m_selection, Failure::OfTheView);
    add(m_rows);
    add(m_statistics);
    add(m_boxes);
    add(m_log);
    add(m_marks);
    connect(&m_marks, &Result::changed, this, [this, told = std::string()]() mutable {
        if (std::exchange(told, m_marks.warning()) != m_marks.warning())
            Q_EMIT troublesChanged();
    });
    state().watch({ViewPart::Reading}, this, [this] { takeAssignments(); });
    for (const Assignment& assignment : this->view().assignments)
        m_computed.push_back(assignment.column);
    connect(&m_findings, &Result::failed, &activity, &Activity::failed);
    connect(&m_findings, &Result::stopped, this, &Session::troublesChanged);
    connect(&m_findings, &Result::changed, this, &Session::troublesChanged);

    connect(&m_selection, &SelectionResult::accepted, this, &RecordSession::acceptView);
    connect(&m_statistics, &Result::changed, this, &RecordSession::takeStatistics);
    connect(&m_rows, &Result::changed, this, &Session::progressed);
    connect(&m_index, &Result::changed, this, [this] {
        Q_EMIT progressed();
        if (m_index.isWorking())
            return;
        Q_EMIT detailsChanged();
        Q_EMIT troublesChanged();
    });
    connect(&m_reading, &Result::changed, this, &RecordSession::appearanceChanged);
    connect(&m_index, &IndexResult::renumbered, this, &RecordSession::takeNumbering);
    connect(&m_current, &Result::changed, this,
            [this] { m_columns.notePicturesIn(*m_current.record(), m_reading.hints()); });
    connect(&m_boxes, &Result::changed, this, &RecordSession::findAnnotations);
    connect(&m_columns, &ColumnCatalogue::added, this, &RecordSession::findAnnotations);
    connect(&m_columns, &ColumnCatalogue::picturesAdded, this, &RecordSession::findAnnotations);
    state().watch(&Place::pictures, this, [this] {
        findAnnotations();
        Q_EMIT depictionChanged();
    });

    connect(&m_columns, &ColumnCatalogue::added, this, &RecordSession::tableColumnsChanged);
    connect(&m_columns, &ColumnCatalogue::removed, this, &RecordSession::tableColumnsChanged);
    connect(&m_columns, &ColumnCatalogue::completed, this, &RecordSession::dropAbsentSelection);
    state().watch({ViewPart::Columns}, this, [this] { Q_EMIT tableColumnsChanged(); });
    for (const auto member : {&Place::pinned, &Place::hidden})
        state().watch(member, this, [this] { Q_EMIT tableColumnsChanged(); });
    state().watch(&Place::selected, this, [this] {
        Q_EMIT selectedColumnChanged();
        dropAbsentSelection();
    });
}

const RecordSetInfo& RecordSession::info() const
{
    return (m_reading.latest() ? m_reading.latest()->records : stored())->info();
}

Depiction RecordSession::depiction() const
{
    Depiction depiction{m_reading.hints(), m_annotations, view().place.pictures};
    if (depiction.choices.bands.empty())
        depiction.choices.bands = m_likeliestColours;
    return depiction;
}

void RecordSession::findAnnotations()
{
    const AnnotationColumns found =
        AnnotationColumns::find(m_columns.names(), m_columns.withPictures(), m_boxes.columns(), view().place.pictures);
    std::vector<std::string> colours = likeliestColours(m_columns.bands());
    if (!areOfSeveralColumns(colours))
        colours.clear();
    if (found == m_annotations && colours == m_likeliestColours)
        return;
    m_annotations = found;
    m_likeliestColours = colours;
    Q_EMIT depictionChanged();
}

void RecordSession::takeNumbering()
{
    const std::shared_ptr<const StepRows>& steps = m_reading.latest()->steps;
    m_marks.setSteps(steps);
    if (m_hasRowsOfSteps == (steps != nullptr))
        return;
    m_hasRowsOfSteps = steps != nullptr;
    m_suggestedColumn.clear();
    m_columns.forgetNames();
}

const std::string& RecordSession::selectedColumn() const
{
    return view().place.selected.empty() ? m_suggestedColumn : view().place.selected;
}

const std::vector<std::string>& RecordSession::columnsOfView() const
{
    return view().columns.empty() ? m_columns.names() : view().columns;
}

std::vector<std::string> RecordSession::tableColumns() const
{
    const Place& place = view().place;
    std::vector<std::string> names = place.pinned;
    std::erase_if(names, [this](const std::string& name) { return std::ranges::count(columnsOfView(), name) == 0; });
    absl::flat_hash_set<std::string_view> leftOut(place.hidden.begin(), place.hidden.end());
    leftOut.insert(place.pinned.begin(), place.pinned.end());
    std::ranges::copy_if(columnsOfView(), std::back_inserter(names), [&](const std::string& name) {
        return !leftOut.contains(name) &&
               (m_columnSearch.isEmpty() || qs(name).contains(m_columnSearch, Qt::CaseInsensitive));
    });
    return names;
}

bool RecordSession::areTableColumnsPlain() const
{
    return tableColumns() == columnsOfView();
}

void RecordSession::searchColumns(const QString& text)
{
    m_columnSearch = text;
    Q_EMIT tableColumnsChanged();
}

QString RecordSession::nameOf(RecordNumber row) const
{
    const StepRows* steps = m_reading.latest() ? m_reading.latest()->steps.get() : nullptr;
    if (!steps)
        return tr("Record %1").arg(qs(grouped(row)));
    return tr("Record %1, step %2").arg(qs(grouped(steps->recordOf(row))), qs(grouped(steps->stepOf(row))));
}

void RecordSession::goToRecord(RecordNumber number)
{
    if (number != m_current.number())
        edit([number](View& view) { view.place.record = number; });
}

void RecordSession::narrowFilter(const std::string& filter)
{
    edit([this, &filter](View& view) {
        if (m_selection.records() &&
            (view.sample || view.limit || !view.unique.empty())) // Of fewer hits these would choose others.
            copyParts({.where = m_selection.records()->info().selectedBy, .seed = view.seed}, {ViewPart::Selection},
                      view);
        view.setFilter(bothFilters(view.where, filter));
    });
}

Troubles RecordSession::troubles() const
{
    Troubles troubles{source().warnings, m_statistics.problems().value_or(m_index.problems())};
    std::ranges::copy(info().warnings, std::back_inserter(troubles.warnings));
    if (!m_marks.warning().empty())
        troubles.warnings.push_back(m_marks.warning());
    if (const std::shared_ptr<const CheckReport>& report = m_findings.report()) {
        troubles.findings = report->findings;
        troubles.waived = waive(troubles.findings, view().waivers);
        troubles.areValuesChecked = true;
    }
    return troubles;
}

Json RecordSession::details() const
{
    return describeRecords(*stored());
}

void RecordSession::takeAssignments()
{
    for (const std::string& name : std::exchange(m_computed, {})) {
        if (std::ranges::count(view().assignments, name, &Assignment::column) > 0) {
            m_computed.push_back(name);
            continue;
        }
        m_columns.forget(name);
        if (view().place.selected == name)
            QMetaObject::invokeMethod(this, [this] { select({}); }, Qt::QueuedConnection);
    }
    for (const Assignment& assignment : view().assignments) {
        if (!m_columns.has(assignment.column)) {
            m_computed.push_back(assignment.column);
            m_columns.note({assignment.column});
        }
    }
}

void RecordSession::takeStatistics()
{
    const RecordStatistics& statistics = *m_statistics.all();
    std::vector<std::string> unknown;
    for (const ColumnStatistics& column : statistics.columns) {
        if (!m_columns.has(column.profile.key.name))
            unknown.push_back(column.profile.key.name);
    }
    m_columns.note(unknown);
    if (m_suggestedColumn.empty() && !statistics.columns.empty()) {
        m_suggestedColumn = mostTellingColumn(statistics);
        if (view().place.selected.empty())
            Q_EMIT selectedColumnChanged();
    }
    if (!statistics.isComplete)
        return;
    if (m_selection.hasAllRecords() && view().columns.empty())
        m_columns.noteComplete();
    if (!statistics.report.problems.empty()) // Damage to compression casts doubt on records before it.
        Q_EMIT appearanceChanged();
    Q_EMIT troublesChanged();
}

void RecordSession::dropAbsentSelection()
{
    const std::string name = view().place.selected;
    if (name.empty() || !m_columns.isComplete() || m_columns.has(name) || m_log.isAhead())
        return;
    select({});
    tellDropped(
        fmt::format("the selection (There is no column \"{}\".{})", name, suggestNearest(name, m_columns.names())));
}

} // namespace tensorscope
