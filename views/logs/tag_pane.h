#pragma once

#include "views/common/list_view.h"
#include "views/logs/log_pane.h"

namespace tensorscope {

/// One tag at a time, chosen from a list, with a few of its runs side by side.
class TagPane : public LogPane {
    Q_OBJECT

public:
    bool isUseful() const override { return hasAny(); }
    std::string command() const override;

protected:
    static constexpr std::size_t mostRuns = 4;

    TagPane(RecordSession& session, std::vector<Logged> kinds);

    /// Lays the pane out, around the widget that each run gets. `controls` go above those.
    void arrange(const std::array<QWidget*, mostRuns>& widgets, QLayout* controls = nullptr);
    /// The i-th is for the i-th widget. There may be none.
    virtual void showSeries(const std::vector<SeriesPtr>& series) = 0;

private:
    void display() final;

    std::vector<std::string> m_tags;
    std::string m_tag;
    std::vector<SeriesPtr> m_shown;
    ListView* m_list;
    Label* m_title = (new Label)->bold();
    Label* m_note = new Label({}, Tone::Muted);
    std::array<QWidget*, mostRuns> m_parts{};
    std::array<Label*, mostRuns> m_runNames{};
};

} // namespace tensorscope
