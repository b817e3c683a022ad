#include "views/dialogs/export_choices.h"

#include "model/analysis/checks/filter_text.h"
#include "model/export/safe_names.h"
#include "model/loader/error_text.h"
#include "model/loader/qt_text.h"
#include "model/query/filter/filter_writing.h"
#include "model/query/step_batches.h"

namespace tensorscope {
namespace {

using Scopes = std::vector<ExportScope>;

QString withCount(const QString& title, std::uint64_t count)
{
    return QStringLiteral("%1 (%2)").arg(title, qs(grouped(count)));
}

/// The same view of other rows.
View withOnly(View view, const std::string& filter)
{
    copyParts({.where = filter, .seed = view.isShuffled ? view.seed : 0}, {ViewPart::Selection}, view);
    return view;
}

/// Nothing where more than a filter says which they are.
std::optional<View> complementOf(const View& view)
{
    if (view.limit || !view.scope.empty() || view.sample || !view.unique.empty())
        return std::nullopt;
    std::string rows = view.rows == RecordRange() ? "" : filterForRecords(std::span(&view.rows, 1));
    if (view.hasRowsOfSteps && !rows.empty())
        rows = fmt::format("{0} >= {1} and {0} < {2}", recordNumberColumn, view.rows.first, view.rows.end);
    const std::string filter = bothFilters(rows, view.where);
    return withOnly(view, filter.empty() ? "false" : "not (" + filter + ")");
}

Scopes joined(std::initializer_list<Scopes> groups)
{
    Scopes all;
    for (const Scopes& group : groups)
        std::ranges::copy(group, std::back_inserter(all));
    return all;
}

/// Each gives no scope, or one, or one and its opposite.
class RecordScopes {
public:
    explicit RecordScopes(const RecordSession& session) : m_session(session), m_total(session.index().state().records)
    {
    }

    Scopes all() const
    {
        return {scope(QObject::tr("All records"), withOnly(m_session.view(), {}), m_total,
                      m_session.index().state().complete)};
    }

    Scopes hits() const
    {
        if (m_session.selection().hasAllRecords())
            return {};
        const RowsResult& rows = m_session.rows();
        return withComplement(QObject::tr("The filter's hits"), QObject::tr("All but the filter's hits"),
                              m_session.view(), rows.order().size(), rows.isComplete());
    }

    Scopes selected() const
    try {
        const RowsResult& rows = m_session.rows();
        if (rows.selectedCount() == 0)
            return {};
        return withComplement(QObject::tr("The selected rows"), QObject::tr("All but the selected rows"),
                              rows.selectedView(), rows.selectedCount(), true);
    } catch (const Error& error) {
        Q_EMIT m_session.activity().failed(errorText(error));
        return {};
    }

    Scopes unmarked() const
    {
        const std::uint64_t count = m_session.marks().rowCount();
        if (count == 0)
            return {};
        return {scope(QObject::tr("All but the marked"), withOnly(m_session.view(), "not marked()"),
                      m_total - std::min(m_total, count), m_session.index().state().complete),
                scope(QObject::tr("The marked"), withOnly(m_session.view(), "marked()"), count, true)};
    }

    Scopes withoutErrors() const
    {
        RowSet bad;
        std::vector<std::string> filters;
        for (const Finding& finding : m_session.troubles().findings) {
            if (finding.severity == Finding::Severity::Error) {
                bad.add(finding.records);
                filters.push_back(finding.where);
            }
        }
        if (filters.empty())
            return {};
        const CheckReport& report = *m_session.findings().report();
        const std::string filter = bothFilters(report.checked, fmt::format("not ({})", fmt::join(filters, " or ")));
        const QString title = report.checked.empty() ? QObject::tr("All but those with errors")
                                                     : QObject::tr("The checked records without errors");
        return {scope(title, withOnly(m_session.view(), filter), report.checkedCount - bad.size(), true)};
    }

private:
    static ExportScope scope(const QString& title, View view, std::uint64_t count, bool isCounted)
    {
        return {isCounted ? withCount(title, count) : title, std::move(view), count};
    }

    Scopes withComplement(const QString& title, const QString& titleOfRest, const View& view, std::uint64_t count,
                          bool isCounted) const
    {
        Scopes scopes = {scope(title, view, count, isCounted)};
        if (const std::optional<View> rest = complementOf(view))
            scopes.push_back(scope(titleOfRest, *rest, m_total - std::min(m_total, count),
                                   isCounted && m_session.index().state().complete));
        return scopes;
    }

    const RecordSession& m_session;
    std::uint64_t m_total;
};

Scopes recordScopes(const RecordSession& session, bool asRepair)
{
    const RecordScopes of(session);
    if (asRepair && session.troubles().problems.empty())
        return joined({of.withoutErrors(), of.all(), of.unmarked(), of.hits(), of.selected()});
    if (asRepair)
        return joined({of.all(), of.withoutErrors(), of.unmarked(), of.hits(), of.selected()});
    // One selected row is usually just where the user happens to be.
    if (session.rows().selectedCount() > 1)
        return joined({of.selected(), of.hits(), of.all(), of.unmarked(), of.withoutErrors()});
    return joined({of.hits(), of.all(), of.unmarked(), of.withoutErrors(), of.selected()});
}

void addColumnChoices(ExportOffer& offer, const RecordSession& session, bool asRepair)
{
    auto& choices = offer.columnChoices;
    const std::vector<std::string> inTable = session.tableColumns();
    if (!inTable.empty() && !(session.areTableColumnsPlain() && session.view().columns.empty()))
        choices.emplace_back(withCount(QObject::tr("The columns in the table"), inTable.size()), inTable);
    choices.emplace(asRepair ? choices.begin() : choices.end(),
                    isLog(session.stored()->info()) ? QObject::tr("All: in a table, a row for each logged number")
                                                    : QObject::tr("All columns"),
                    std::vector<std::string>());
    if (const std::string& name = session.selectedColumn(); !name.empty())
        choices.emplace_back(QObject::tr("Only %1").arg(shown(name, 100)), std::vector{name});
}

class TensorScopes {
public:
    explicit TensorScopes(const TensorSession& session)
        : m_session(session), m_total(session.tensors()->info().tensors.size())
    {
    }

    Scopes all() const { return {{withCount(QObject::tr("All tensors"), m_total), withOnly(m_session.view(), {})}}; }

    Scopes hits() const
    {
        if (m_session.listing().hasAllTensors())
            return {};
        Scopes scopes = {
            {withCount(QObject::tr("The filter's hits"), m_session.listing().ids().size()), m_session.view()}};
        if (const std::optional<View> rest = complementOf(m_session.view()))
            scopes.push_back({QObject::tr("All but the filter's hits"), *rest});
        return scopes;
    }

    Scopes selected() const
    {
        std::vector<TensorId> ids = m_session.selectedTensors();
        if (ids.size() <= 1 || ids.size() == m_total)
            return {};
        const View chosen = m_session.viewOf(ids);
        View rest = withOnly(m_session.view(), {});
        std::ranges::copy(chosen.patterns, std::back_inserter(rest.exclusions));
        return {{withCount(QObject::tr("The selected tensors"), ids.size()), chosen},
                {withCount(QObject::tr("All but the selected tensors"), m_total - ids.size()), rest}};
    }

    Scopes current() const
    {
        const std::optional<TensorId> id = m_session.current();
        if (!id)
            return {};
        const QString title = QObject::tr("Only %1").arg(shown(m_session.tensors()->tensor(*id).label(), 100));
        const View whole = m_session.viewOf({*id});
        const View sliced = m_session.viewOfCursor();
        if (sliced.slice == whole.slice)
            return {{title, whole}};
        return {{title + " [" + qs(sliced.slice) + "]", sliced}, {title, whole}};
    }

private:
    const TensorSession& m_session;
    std::size_t m_total;
};

ExportOffer plainOffer(const Session& session, bool asRepair)
{
    return {.data = session.data(),
            .stem = suggestedStem(session.source()) + (asRepair ? "-clean" : "-export"),
            .skipsDamaged = asRepair};
}

} // namespace

ExportOffer exportOffer(const RecordSession& session, bool asRepair)
{
    ExportOffer offer = plainOffer(session, asRepair);
    offer.format = asRepair ? ExportFormat::TfRecord : ExportFormat::Parquet;
    offer.columns = session.columns().names();
    offer.scopes = recordScopes(session, asRepair);
    offer.findings = session.reading().findings();
    if (session.log().isAhead()) { // The counts and the findings are of fewer records than the curves show.
        offer.data = session.log().records();
        offer.scopes = {{QObject::tr("All records"), session.view()}};
        offer.findings = nullptr;
    }
    addColumnChoices(offer, session, asRepair);
    return offer;
}

ExportOffer exportOffer(const TensorSession& session, bool asRepair)
{
    ExportOffer offer = plainOffer(session, asRepair);
    const TensorScopes of(session);
    const std::string& tab = session.view().place.tab;
    if (asRepair) {
        offer.format = ExportFormat::Checkpoint;
        offer.scopes = joined({of.all(), of.selected(), of.hits(), of.current()});
    } else if (session.current() && (tab == "values" || tab == "heatmap")) {
        offer.format = ExportFormat::Npy;
        offer.scopes = joined({of.current(), of.selected(), of.hits(), of.all()});
    } else {
        offer.format = ExportFormat::Safetensors;
        offer.scopes = joined({of.selected(), of.hits(), of.all(), of.current()});
    }
    return offer;
}

std::string suggestedStem(const Source& source)
{
    return SafeNames(SafeNames::Slashes::Replace).take(nameText(source.name.substr(0, source.name.find('.', 1))));
}

} // namespace tensorscope
