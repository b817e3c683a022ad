#include "views/logs/log_pane.h"

#include "model/analysis/checks/filter_text.h"
#include "model/data/log_columns.h"
#include "model/query/name_search.h"

namespace tensorscope {

LogPane::LogPane(RecordSession& session, std::vector<Logged> kinds) : m_session(session), m_kinds(std::move(kinds))
{
    m_search->setClearButtonEnabled(true);
    connect(m_search, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_session.edit([&text](View& view) { view.place.search = text.toStdString(); });
    });
    connect(m_runs, &SeriesList::ticked, this,
            [this] { m_session.edit([this](View& view) { view.place.hiddenRuns = m_runs->unticked(); }); });
    connect(&session.log(), &Result::changed, this, &LogPane::takeLog);
    session.state().watch(&Place::hiddenRuns, this, [this] { outdate(); });
    for (const auto member : {&Place::search, &Place::selected})
        session.state().watch(member, this, [this] { outdate(); });
}

void LogPane::takeLog()
{
    if (log())
        m_hasAny = !log()->tagsOf(m_kinds).empty();
    Q_EMIT tabChanged();
    outdate();
}

void LogPane::load()
{
    const Place& place = m_session.view().place;
    if (m_search->text() != qs(place.search))
        m_search->setText(qs(place.search));
    if (log()) {
        std::vector<std::string> names;
        std::ranges::transform(log()->runs, std::back_inserter(names), &LoggedRun::name);
        m_runs->setNames(names);
        m_runs->setUnticked(place.hiddenRuns);
    }
    display();
}

std::vector<std::string> LogPane::foundTags() const
{
    std::vector<std::string> tags = log() ? log()->tagsOf(m_kinds) : std::vector<std::string>();
    const NameSearch words(m_session.view().place.search);
    std::erase_if(tags, [&words](const std::string& tag) { return !words.matches(tag); });
    return tags;
}

std::string LogPane::selectedTag() const
{
    const std::string& column = m_session.view().place.selected;
    return column.starts_with(tagPrefix) ? column.substr(tagPrefix.size()) : "";
}

void LogPane::selectTag(const std::string& tag)
{
    m_session.select(std::string(tagPrefix) + tag);
}

std::vector<SeriesPtr> LogPane::tickedSeries(const std::string& tag) const
{
    std::vector<SeriesPtr> ticked;
    std::ranges::copy_if(log()->seriesOf(tag), std::back_inserter(ticked), [this](const SeriesPtr& series) {
        return std::ranges::count(m_kinds, series->kind) > 0 &&
               std::ranges::count(m_session.view().place.hiddenRuns, series->run) == 0;
    });
    return ticked;
}

View LogPane::viewOf(const std::vector<std::string>& tags) const
{
    View view = m_session.view();
    const std::string& runColumn = m_session.stored()->info().runColumn;
    if (!tags.empty())
        view.columns = {runColumn, m_session.stored()->info().stepColumn};
    for (const std::string& tag : tags)
        view.columns.push_back(std::string(tagPrefix) + tag);
    std::vector<std::string> hidden;
    std::ranges::transform(view.place.hiddenRuns, std::back_inserter(hidden), filterString);
    if (!hidden.empty() && !view.limit)
        view.where = bothFilters(view.where, fmt::format("{} not in ({})", runColumn, fmt::join(hidden, ", ")));
    return view;
}

QString LogPane::reasonForNoTags() const
{
    if (!log())
        return m_session.log().isStopped() ? tr("Stopped.") : tr("Reading…");
    return m_hasAny ? tr("No tag matches the search.") : tr("Nothing of this kind was logged.");
}

} // namespace tensorscope
