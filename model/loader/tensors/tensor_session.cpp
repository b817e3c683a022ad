#include "model/loader/tensors/tensor_session.h"

#include "model/analysis/reports/source_report.h"

#include "model/analysis/layers/totals.h"
#include "model/query/tensor_selection.h"
#include <QScopedValueRollback>

namespace tensorscope {

TensorSession::TensorSession(Source source, ShapedTensors tensors, View view, std::shared_ptr<RunSession> run,
                             Activity& activity)
    : Session(std::move(source), tensors.stored, std::move(view), activity),
      m_tensors(std::make_shared<const ShapedTensors>(std::move(tensors))), m_run(std::move(run)),
      m_figures(m_tensors->shaped, activity), m_listing(m_tensors, m_figures, state(), activity),
      m_folding(m_tensors->shaped, m_listing, activity)
{
    add(m_figures);
    add(m_listing, Failure::OfTheView);
    acceptView();
    connect(&m_listing, &Result::changed, this, &TensorSession::acceptView);
    connect(&m_listing, &Result::changed, this, &Session::troublesChanged);
    connect(&m_figures, &FiguresResult::checked, this, &Session::troublesChanged);
    state().watch({ViewPart::Place}, this, [this] { followPlace(); });
    connect(&cursor(), &TensorCursor::sliceChanged, this, [this] {
        if (!m_isMovingCursor)
            edit([this](View& edited) { edited.place.slice = cursor().slice(); });
    });
    state().watch({ViewPart::Reading}, this, [this] { loadRowNames(); });
    connect(this, &TensorSession::currentChanged, this, &TensorSession::loadRowNames);
    followPlace();
}

TensorSession::~TensorSession()
{
    discard(std::move(m_tensors));
}

/// The largest of the first weights says more than whatever sorts first.
std::optional<TensorId> TensorSession::mostTellingTensor() const
{
    const std::vector<TensorId>& order = m_tensors->order;
    const std::span first = std::span(order).first(std::min<std::size_t>(order.size(), 16));
    const auto size = [this](TensorId id) {
        const TensorInfo& tensor = tensors()->tensor(id);
        return std::pair(tensor.role == Role::Weight && isNumeric(tensor.dtype),
                         std::min<std::uint64_t>(tensor.items(), 1 << 20));
    };
    return first.empty() ? std::nullopt : std::optional(*std::ranges::max_element(first, {}, size));
}

void TensorSession::followPlace()
{
    const Place place = view().place;
    const std::optional<TensorId> placed =
        place.selected.empty() ? std::nullopt : tensors()->info().find(place.selected);
    const std::optional<TensorId> wanted = placed ? placed : mostTellingTensor();
    if (!place.selected.empty() && !placed) {
        select({});
        tellDropped(fmt::format("the selection (There is no tensor \"{}\".)", place.selected));
    }
    if (!wanted || (wanted == m_current && place.slice == cursor().slice()))
        return;

    const bool isOtherTensor = wanted != m_current;
    m_current = wanted;
    {
        const QScopedValueRollback moving(m_isMovingCursor, true);
        // A slice that was only left standing is kept for a tensor of the same shape, and is otherwise cleared.
        const bool isSliceNew = place.slice != cursor().slice();
        if (isOtherTensor)
            cursor().setTensor(tensors(), *wanted);
        try {
            if (isSliceNew)
                cursor().setSlice(place.slice);
        } catch (const Error&) {
            cursor().setSlice({});
        }
    }
    edit([this](View& edited) { edited.place.slice = cursor().slice(); });
    if (isOtherTensor)
        Q_EMIT currentChanged();
}

void TensorSession::loadRowNames()
{
    setRowNames({});
    m_rowNamesJob.cancel();
    if (!m_current || !view().slice.empty()) // A slice has other rows than a vocabulary counts.
        return;
    const auto work = [tensors = tensors(), id = *m_current, view = view()](Job::Context& job) {
        return rowNamesOf(tensors->info(), id, view, job.progress);
    };
    m_rowNamesJob.start(work, [this](RowNames names) { setRowNames(std::move(names)); });
}

void TensorSession::setRowNames(RowNames names)
{
    if (names.names == m_rowNames.names)
        return;
    cursor().setRowNames(names.names);
    discard(std::exchange(m_rowNames, std::move(names)).names);
    Q_EMIT rowNamesChanged();
}

void TensorSession::setSelectedTensors(std::vector<TensorId> ids)
{
    m_selected = std::move(ids);
    Q_EMIT selectedTensorsChanged();
}

View TensorSession::viewOf(const std::vector<TensorId>& ids) const
{
    View part = view();
    copyParts({}, {ViewPart::Selection}, part);
    part.exclusions.clear();
    part.patterns.clear();
    for (const TensorId id : ids)
        part.patterns.push_back(m_tensors->storedName(id));
    return part;
}

View TensorSession::viewOfCursor() const
{
    if (!m_current)
        return view();
    View part = viewOf({*m_current});
    part.setOrder({}, false);
    const std::string& slice = view().place.slice;
    if (slice.empty())
        return part;
    if (part.slice.empty() && part.transposes.empty()) {
        part.slice = slice;
        return part;
    }
    try {
        const TensorSet& stored = *std::get<TensorSetPtr>(data());
        return slicedFurther(stored, stored.info().find(part.patterns.front()).value_or(0), part, slice);
    } catch (const Error&) {
        return part; // The cursor does not take such a slice either.
    }
}

View TensorSession::viewOfSave(std::size_t save) const
{
    View other = view();
    copyParts(View::of(m_run->source().children[save]), {ViewPart::Address, ViewPart::Comparison}, other);
    return other;
}

Troubles TensorSession::troubles() const
{
    const TensorSetInfo& info = tensors()->info();
    Troubles troubles{source().warnings, info.problems};
    std::ranges::copy(info.warnings, std::back_inserter(troubles.warnings));
    const std::shared_ptr<const CheckReport>& report = m_figures.report();
    if (!report)
        return troubles;
    troubles.problems = report->problems;
    troubles.findings = report->findings;
    troubles.areValuesChecked = m_figures.isChecked();
    if (!troubles.findings.empty())
        keepListed(troubles.findings);
    troubles.waived = waive(troubles.findings, view().waivers);
    return troubles;
}

void TensorSession::keepListed(std::vector<Finding>& findings) const
{
    absl::flat_hash_map<std::string_view, std::size_t> rows;
    for (const TensorId id : m_listing.ids())
        rows.emplace(tensors()->tensor(id).name, rows.size());
    std::erase_if(findings, [&rows](const Finding& finding) { return !rows.contains(finding.tensor); });
    if (!view().sort.empty())
        std::ranges::stable_sort(findings, {}, [&rows](const Finding& finding) {
            return std::pair(finding.severity, rows.at(finding.tensor));
        });
}

Json TensorSession::details() const
{
    Json json = describeTensors(tensors()->info());
    addTotalsJson(tensors()->info(), json);
    return json;
}

} // namespace tensorscope
