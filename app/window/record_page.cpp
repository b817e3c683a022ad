#include "app/window/record_page.h"

#include "model/analysis/reports/source_report.h"
#include "model/items/tensor_tree.h"
#include "model/loader/qt_text.h"
#include "views/records/column_distribution.h"
#include "views/records/inspector_pane.h"
#include "views/records/record_menus.h"

namespace tensorscope {

RecordPage::RecordPage(std::unique_ptr<RecordSession> session)
    : Page(std::move(session), tr("Filter, as in  label == 3 and len(tokens) > 512"))
{
    setDockWidgets(new InspectorPane(records()), new ColumnDistribution(records()));
    connect(&records().columns(), &ColumnCatalogue::added, this, &RecordPage::takeColumns);
    connect(&records().columns(), &ColumnCatalogue::completed, this, &RecordPage::takeColumns);
    connect(&records(), &Session::progressed, this, &RecordPage::showCount);
}

QString RecordPage::status() const
{
    const RecordSetInfo& info = records().stored()->info();
    const IndexState& index = records().index().state();
    const std::string codec = compressionOf(info);
    return qs(fmt::format("{}{} in {}, {}{}, {}", counted(index.records, "record"), index.complete ? "" : " so far",
                          counted(info.files.size(), "file"), humanSize(info.storedBytes()),
                          codec == "none" ? "" : ", " + codec,
                          printable(info.payloadStandsAlone ? info.payload : info.format)));
}

QString RecordPage::briefSize() const
{
    return roughCount(records().index().state().records);
}

std::vector<File> RecordPage::files() const
{
    std::vector<File> all;
    std::ranges::transform(records().stored()->info().files, std::back_inserter(all), &RecordFile::file);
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
    Q_EMIT partsAdded(nodes);
    filterBar().setNames(columns.names(), columns.isComplete());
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
