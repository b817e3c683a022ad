#include "views/logs/tag_pane.h"

#include "model/analysis/checks/filter_text.h"
#include "model/data/log_columns.h"
#include "model/query/view_commands.h"

namespace tensorscope {

TagPane::TagPane(RecordSession& session, std::vector<Logged> kinds)
    : LogPane(session, std::move(kinds)), m_list(new ListView(tr("Tags"), session.activity()))
{
    m_title->setAccessibleName(tr("Tag"));
    m_list->horizontalHeader()->hide();
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setSelectionMode(QTableView::SingleSelection);
    connect(m_list, &ListView::chosen, this, [this](std::size_t item) { selectTag(std::string(m_tags[item])); });
}

void TagPane::arrange(const std::array<QWidget*, mostRuns>& widgets, QLayout* controls)
{
    auto* grid = new QGridLayout;
    grid->setSpacing(1);
    for (int i = 0; i < std::ssize(widgets); ++i) {
        m_runNames.at(i) = new Label;
        m_parts.at(i) = stacked({row({m_runNames.at(i)}), Stretched{widgets.at(i)}});
        m_parts.at(i)->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid->addWidget(m_parts.at(i), i / 2, i % 2);
    }
    auto* main = new QWidget;
    stack(main, {row({m_title, Stretched{m_note}}, 7), controls ? controls : row({}, 0), grid})->setStretch(2, 1);
    QWidget* tags = stacked({row({search()}, 3), Stretched{m_list}});
    stack(this, {splitter(Qt::Horizontal, {{splitter(Qt::Vertical, {{tags, 3}, {runs(), 2}}), 3}, {main, 7}})});
}

std::string TagPane::command() const
{
    View view = viewOf(m_tag.empty() ? std::vector<std::string>() : std::vector{m_tag});
    if (!m_tag.empty() && !view.limit)
        view.where = bothFilters(view.where, "not missing(" + filterName(std::string(tagPrefix) + m_tag) + ")");
    return commandFor("cat", view).text();
}

void TagPane::display()
{
    if (std::vector<std::string> tags = foundTags(); tags != m_tags || tags.empty()) {
        m_tags = std::move(tags);
        ListContent content{{textHeading(tr("Tag"), 8)}};
        content.listAll(m_tags.size());
        content.cell = [all = std::make_shared<const std::vector<std::string>>(m_tags)](std::size_t item, int) {
            return ListCell::ofText((*all)[item]);
        };
        m_list->setPlaceholder(reasonForNoTags());
        m_list->list().setContent(std::move(content));
    }
    auto chosen = std::ranges::find(m_tags, selectedTag());
    if (chosen == m_tags.end()) // A bias says less than the weights beside it.
        chosen =
            std::ranges::find_if(m_tags, [](const std::string& tag) { return tag.find("bias") == std::string::npos; });
    if (chosen == m_tags.end())
        chosen = m_tags.begin();
    m_tag = m_tags.empty() ? "" : *chosen;
    m_list->showItem(chosen - m_tags.begin());
    m_title->setText(shown(m_tag, 200));

    std::vector<SeriesPtr> series = m_tags.empty() ? std::vector<SeriesPtr>() : tickedSeries(m_tag);
    if (series.size() > mostRuns)
        m_note->setText(tr("The first %1 of %2 ticked runs").arg(mostRuns).arg(series.size()));
    else
        m_note->setText(series.empty() && !m_tags.empty() ? tr("No ticked run has it.") : QString());
    series.resize(std::min(series.size(), mostRuns));
    for (std::size_t i = 0; i < mostRuns; ++i) {
        m_parts.at(i)->setVisible(i < series.size());
        m_runNames.at(i)->setText(i < series.size() ? shown(series[i]->run, 200) : QString());
    }
    if (series == m_shown && !series.empty())
        return;
    m_shown = std::move(series);
    showSeries(m_shown);
}

} // namespace tensorscope
