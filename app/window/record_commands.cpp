#include "app/window/record_commands.h"

#include "model/items/cell_preview.h"
#include "model/query/filter/filter_writing.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/record_dialogs.h"

namespace tensorscope {
namespace {

QString withCount(const QString& title, std::uint64_t count)
{
    return QStringLiteral("%1 (%2)").arg(title, qs(grouped(count)));
}

void addViewAs(QMenu* menu, QWidget* page, RecordSession& session, const std::string& column,
               const std::shared_ptr<const Record>& sample)
{
    const std::vector<Decoding>& applied = session.selection().decodings;
    const auto current = std::ranges::find(applied, column, &Decoding::column);
    const auto add = [&](const QString& title, const std::optional<Decoding>& decoding) {
        QAction* action = menu->addAction(menuText(title), page,
                                          [&session, column, decoding] { session.setDecoding(column, decoding); });
        action->setCheckable(true);
        action->setChecked(current == applied.end() ? !decoding : *current == decoding);
    };
    add(QObject::tr("Stored"), std::nullopt);
    std::vector<Decoding> choices = current != applied.end() ? std::vector{*current}
                                    : sample                 ? plausibleDecodings(*sample, column)
                                                             : std::vector<Decoding>();
    for (const Decoding& decoding : choices)
        add(decoding.dtype ? shown(decoding.text().substr(column.size() + 1)) : QObject::tr("Serialized Tensor"),
            decoding);
    menu->addAction(QObject::tr("Other Array…"), page,
                    [page, &session, column, sample] { askHowToView(page, session, column, sample.get()); });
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

void addValueEntries(QMenu* menu, const std::string& column, Values values,
                     const std::function<void(const std::string&)>& narrowFilter)
{
    if (values.size == 0 || values.size > 5 || kindOf(values.dtype) == Kind::Complex ||
        kindOf(values.dtype) == Kind::Opaque)
        return;
    menu->addSeparator();
    QSet<QString> offered;
    for (std::size_t i = 0; i < values.size; ++i) {
        const QString text = itemText(values, i).left(40);
        if ((values.dtype == DType::String && values.strings()[i].size() > 200) || offered.contains(text))
            continue;
        offered.insert(text);
        menu->addAction(QObject::tr("Only Records with %1").arg(menuText(text)), menu,
                        [narrowFilter, filter = filterForItem(column, values, i)] { narrowFilter(filter); });
    }
}

void addColumnEntries(QMenu* menu, QWidget* page, RecordSession& session, const std::string& column,
                      const std::shared_ptr<const Record>& sample)
{
    const ColumnStatistics* statistics = session.statisticsOf(column);
    const DType dtype = statistics ? statistics->profile.key.dtype : DType::Untyped;
    QMenu* sorting = menu->addMenu(QObject::tr("Sort"));
    const auto addSort = [&](const QString& title, const std::optional<SortKey>& key) {
        QAction* action = sorting->addAction(title, page, [&session, key] { session.setSort(key); });
        action->setCheckable(true);
        action->setChecked(session.sortKey() == key);
    };
    addSort(QObject::tr("As Stored"), std::nullopt);
    addSort(QObject::tr("Least First"), SortKey{column, Measure::Values, false});
    addSort(QObject::tr("Greatest First"), SortKey{column, Measure::Values, true});
    const Measure size =
        dtype == DType::String && statistics->profile.lengths.max <= 1 ? Measure::Sizes : Measure::Lengths;
    addSort(QObject::tr("Shortest First"), SortKey{column, size, false});
    addSort(QObject::tr("Longest First"), SortKey{column, size, true});
    addViewAs(menu->addMenu(QObject::tr("View As")), page, session, column, sample);

    const auto addNames = [&](const QString& title, IdNames::Use use) {
        menu->addAction(title + "…", page, [=, &session] {
            askForFile(page, title, [=, &session](const Path& path) { session.loadNames({column, path, use}); });
        });
    };
    if (isInteger(dtype) || dtype == DType::Untyped) {
        addNames(QObject::tr("Load Label Names"), IdNames::Use::Labels);
        addNames(QObject::tr("Load Vocabulary"), IdNames::Use::Vocabulary);
    }
}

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

std::string mostTellingColumn(const RecordStatistics& statistics)
{
    const auto score = [](const ColumnStatistics& column) {
        const bool varies = column.summary.numbers && column.summary.numbers->min < column.summary.numbers->max;
        return (varies ? 2 : 0) + (column.profile.key.name.ends_with("label") ? 1 : 0);
    };
    return std::ranges::max_element(statistics.columns, {}, score)->profile.key.name;
}

} // namespace tensorscope
