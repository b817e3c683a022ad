#include "app/window/record_page.h"

#include "model/analysis/reports/source_report.h"
#include "model/items/log_tree.h"
#include "model/items/tensor_tree.h"
#include "model/loader/qt_text.h"
#include "views/records/column_distribution.h"
#include "views/records/inspector_pane.h"
#include "views/records/record_menus.h"

namespace tensorscope {

RecordPage::RecordPage(std::unique_ptr<RecordSession> session)
    : Page(std::move(session), tr("Search the text, or filter as in  label == 3 and len(tokens) > 512"))
{
    setDockWidgets(new InspectorPane(records()), new ColumnDistribution(records()));
    connect(&records().columns(), &ColumnCatalogue::added, this, &RecordPage::takeColumns);
    filterBar().setSearchesText();
    connect(&records().columns(), &ColumnCatalogue::removed, this, [this] {
        m_listedColumns = 0;
        if (!isLog(records().stored()->info()))
            Q_EMIT partsCleared();
        takeColumns();
    });
    connect(&records().columns(), &ColumnCatalogue::completed, this, &RecordPage::takeColumns);
    connect(&records(), &Session::progressed, this, &RecordPage::showCount);
    connect(&records().log(), &Result::changed, this, &RecordPage::takeTags);
    connect(&records().state(), &ViewState::changed, this, [this](ViewParts parts) {
        const bool needsRecords = !isTabOfTags(view().place.tab) || parts.meets(selectingParts);
        if (records().log().isAhead() && needsRecords)
            Q_EMIT reloadRequested();
    });
}

bool RecordPage::canCatchUp() const
{
    return records().log().canCatchUp() && isTabOfTags(view().place.tab);
}

QString RecordPage::status() const
{
    if (const LogResult& log = records().log(); log.isAhead()) {
        const RecordSetInfo& newest = log.records()->info();
        return tr("Following %1, %2")
            .arg(qs(counted(newest.files.size(), "file")), qs(humanSize(newest.storedBytes())));
    }
    const RecordSetInfo& info = records().stored()->info();
    const IndexState& index = records().index().state();
    const std::string codec = compressionOf(info);
    return qs(fmt::format("{}{} in {}, {}{}, {}", counted(index.records, view().rowNoun()),
                          index.complete ? "" : " so far", counted(info.files.size(), "file"),
                          humanSize(info.storedBytes()), codec == "none" ? "" : ", " + codec,
                          printable(info.payloadStandsAlone ? info.payload : info.format)));
}

QString RecordPage::briefSize() const
{
    return roughCount(records().index().state().records);
}

std::vector<File> RecordPage::files() const
{
    std::vector<File> all;
    std::ranges::transform(records().log().records()->info().files, std::back_inserter(all), &RecordFile::file);
    return all;
}

std::vector<std::pair<QString, std::string>> RecordPage::parts() const
{
    std::vector<std::pair<QString, std::string>> all;
    for (const std::string& name : records().columns().names())
        all.emplace_back(shown(name, 200), name);
    return all;
}

std::pair<QString, std::string> RecordPage::selectedPart() const
{
    return {shown(records().selectedColumn(), 60), records().selectedColumn()};
}

void RecordPage::addMenuEntries(QMenu* menu, const std::string& name)
{
    if (name.empty())
        addDataSetEntries(menu, this, records());
    else
        addColumnEntries(menu, this, records(), name);
}

void RecordPage::exportSelection(bool asRepair)
{
    (new ExportDialog(this, exportOffer(records(), asRepair), session().activity()))->open();
}

void RecordPage::takeColumns()
{
    const ColumnCatalogue& columns = records().columns();
    TreeNode::List nodes;
    for (const std::string& name : std::span(columns.names()).subspan(m_listedColumns))
        nodes.push_back(TreeNode::make({.name = shown(name, 200), .icon = "column", .target = NamedPart{name}}));
    m_listedColumns = columns.names().size();
    if (!isLog(records().stored()->info()))
        Q_EMIT partsAdded(nodes);
    filterBar().setNames(columns.names(), columns.isComplete());
}

/// A filter takes none away from the tree, as it takes no column away.
void RecordPage::takeTags()
{
    const std::shared_ptr<const Log>& log = records().log().log();
    const std::size_t tags =
        log ? log->tagsOf({Logged::Number, Logged::Histogram, Logged::Picture, Logged::Audio, Logged::Text}).size() : 0;
    if (tags <= m_listedTags)
        return;
    m_listedTags = tags;
    Q_EMIT partsCleared();
    Q_EMIT partsAdded(tagTree(*log));

    const auto selected = std::ranges::find(log->series, view().place.selected, &Series::column);
    if (view().place.tab.empty() && selected != log->series.end())
        records().edit([tab = tabShowing((*selected)->kind)](View& edited) { edited.place.tab = tab; });
}

void RecordPage::showCount()
{
    const RowsResult& rows = records().rows();
    const QString count = tr("%1%2 of %3")
                              .arg(qs(grouped(rows.order().size())), rows.isComplete() ? "" : "+",
                                   qs(grouped(records().index().state().records)));
    filterBar().setCount(records().selection().hasAllRecords() ? QString() : count);
}

} // namespace tensorscope
