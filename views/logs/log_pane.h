#pragma once

#include "model/loader/records/record_session.h"
#include "views/common/series_list.h"
#include "views/pane.h"

namespace tensorscope {

/// What the panes of a log's tags share: the runs that are ticked and the search, both kept in the view.
class LogPane : public LazyPane {
    Q_OBJECT

public:
    static bool suits(const RecordSession& session) { return isLog(session.stored()->info()); }

protected:
    LogPane(RecordSession& session, std::vector<Logged> kinds);

    /// Called while it is on screen, once the log, the ticked runs, the search or the selection have changed. The log
    /// is null while it is being read.
    virtual void display() = 0;

    RecordSession& session() const { return m_session; }
    const std::shared_ptr<const Log>& log() const { return m_session.log().log(); }
    SeriesList* runs() const { return m_runs; }
    QLineEdit* search() const { return m_search; }

    /// Whether the log has, or last had, anything of its kinds.
    bool hasAny() const { return m_hasAny; }
    /// Those of its kinds that the search finds.
    std::vector<std::string> foundTags() const;
    /// Empty if the selection is no tag.
    std::string selectedTag() const;
    void selectTag(const std::string& tag);
    /// Of its kinds and of the ticked runs.
    std::vector<SeriesPtr> tickedSeries(const std::string& tag) const;
    /// The view of just these tags, in the ticked runs.
    View viewOf(const std::vector<std::string>& tags) const;
    /// Why there are no tags to show.
    QString reasonForNoTags() const;

private:
    void load() final;
    void takeLog();

    RecordSession& m_session;
    std::vector<Logged> m_kinds;
    bool m_hasAny = false;
    SeriesList* m_runs = new SeriesList(tr("Runs"));
    QLineEdit* m_search = lineEdit(tr("Search tags"), tr("Search tags"));
};

} // namespace tensorscope
