#include "app/window/export_choices.h"

#include "model/analysis/checks/filter_text.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope {

namespace {

QString withCount(const QString& title, std::uint64_t count)
{
    return QStringLiteral("%1 (%2)").arg(title, qs(grouped(count)));
}

ExportScope withoutErrors(const RecordSession& session, const std::vector<Finding>& findings)
{
    RowSet bad;
    QStringList filters;
    for (const Finding& finding : findings) {
        if (finding.severity == Finding::Severity::Error) {
            bad.add(finding.records);
            filters << qs(finding.where);
        }
    }
    const std::uint64_t count = session.index().records - std::min(session.index().records, bad.size());
    ExportScope scope{withCount(QObject::tr("All but those with errors"), count), count, session.selection()};
    scope.records.where = "not (" + filters.join(" or ").toStdString() + ")";
    return scope;
}

} // namespace

void addRecordChoices(ExportOffer& offer, const RecordSession& session, RecordTablePane& table,
                      const std::string& selectedColumn, bool asRepair)
{
    const RecordSelection& filtered = session.selection();
    const std::uint64_t all = session.index().records;
    const auto add = [&](const QString& title, std::uint64_t count, RecordSelection selection, bool isCounted) {
        offer.scopes.push_back({isCounted ? withCount(title, count) : title, count, std::move(selection)});
    };
    const auto whereOnly = [&filtered](const std::string& where) {
        return RecordSelection{.where = where, .decodings = filtered.decodings, .names = filtered.names};
    };
    const auto addSelected = [&] {
        try {
            if (const std::optional<RecordSelection> rows = table.selectedRows()) {
                const std::string where = bothFilters(
                    rows->rows == RecordRange() ? "" : filterForRecords(std::span(&rows->rows, 1)), rows->where);
                add(QObject::tr("The selected rows"), table.selectedCount(), *rows, true);
                add(QObject::tr("All but the selected rows"), all - table.selectedCount(),
                    whereOnly(where.empty() ? "false" : "not (" + where + ")"), session.index().complete);
            }
        } catch (const Error& error) {
            Q_EMIT session.activity().failed(shown(error.what()));
        }
    };
    const bool hasErrorsToLeaveOut = session.findings() && hasErrors(*session.findings());
    // One selected row is usually just where the user happens to be.
    const bool meansSelection = !asRepair && table.selectedCount() > 1;
    if (meansSelection)
        addSelected();
    if (hasErrorsToLeaveOut && asRepair && session.problems().empty())
        offer.scopes.push_back(withoutErrors(session, *session.findings()));
    if (asRepair || filtered.where.empty())
        add(QObject::tr("All records"), all, whereOnly({}), session.index().complete);
    if (!filtered.where.empty()) {
        add(QObject::tr("The filter's hits"), session.rows().size(), filtered, session.areRowsComplete());
        add(QObject::tr("All but the filter's hits"), all - std::min(all, session.rows().size()),
            whereOnly("not (" + filtered.where + ")"), session.areRowsComplete());
        if (!asRepair)
            add(QObject::tr("All records"), all, whereOnly({}), session.index().complete);
    }
    if (hasErrorsToLeaveOut && !(asRepair && session.problems().empty()))
        offer.scopes.push_back(withoutErrors(session, *session.findings()));
    if (!meansSelection)
        addSelected();

    offer.findings = session.findings();
    offer.columnChoices.emplace_back(QObject::tr("All columns"), std::vector<std::string>());
    if (const std::vector<std::string>& names = table.model().shownColumns();
        !table.model().showsAllColumns() && !names.empty())
        offer.columnChoices.emplace(asRepair ? offer.columnChoices.end() : offer.columnChoices.begin(),
                                    withCount(QObject::tr("The columns in the table"), names.size()), names);
    if (!selectedColumn.empty())
        offer.columnChoices.emplace_back(QObject::tr("Only %1").arg(shown(selectedColumn, 100)),
                                         std::vector{selectedColumn});
}

void addTensorChoices(ExportOffer& offer, const TensorsOnScreen& screen, bool asRepair)
{
    const std::size_t all = screen.tensors.info().tensors.size();
    std::vector<std::string> names;
    for (const TensorId id : screen.selected)
        names.push_back(screen.tensors.tensor(id).name);
    const bool meansSelection = names.size() > 1 && names.size() < all;

    std::vector<ExportScope>& scopes = offer.scopes;
    if (meansSelection)
        scopes.push_back(
            {.title = withCount(QObject::tr("The selected tensors"), names.size()), .tensors = {.patterns = names}});
    if (!screen.filter.empty())
        scopes.push_back(
            {.title = withCount(QObject::tr("The filter's hits"), screen.hits), .tensors = {.where = screen.filter}});
    scopes.insert(asRepair ? scopes.begin() : scopes.end(), {.title = withCount(QObject::tr("All tensors"), all)});
    if (meansSelection)
        scopes.push_back({.title = withCount(QObject::tr("All but the selected tensors"), all - names.size()),
                          .tensors = {.exclusions = names}});
    if (!screen.filter.empty())
        scopes.push_back(
            {.title = QObject::tr("All but the filter's hits"), .tensors = {.where = "not (" + screen.filter + ")"}});
    if (!screen.cursor.hasTensor())
        return;

    const TensorInfo& tensor = screen.cursor.tensor();
    const std::string& slice = screen.cursor.slice();
    const bool meansTensor = screen.showsValues && !asRepair;
    const QString title = QObject::tr("Only %1").arg(shown(tensor.label(), 100));
    const auto whole = scopes.insert(meansTensor ? scopes.begin() : scopes.end(),
                                     {.title = title, .tensors = {.patterns = {tensor.name}}});
    if (!slice.empty())
        scopes.insert(
            whole, {.title = title + " [" + qs(slice) + "]", .tensors = {.patterns = {tensor.name}, .slice = slice}});
    if (meansTensor)
        offer.request.options.format = ExportFormat::Npy;
}

} // namespace tensorscope
