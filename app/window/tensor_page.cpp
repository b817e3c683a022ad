#include "app/window/tensor_page.h"

#include "app/window/view_hand_over.h"
#include "model/analysis/checks/filter_text.h"
#include "model/items/inspection_trees.h"
#include "model/items/tensor_tree.h"
#include "model/loader/qt_text.h"
#include "model/query/tensor_filter.h"
#include "views/tensors/tensor_distribution.h"
#include "views/tensors/tensor_menus.h"

namespace tensorscope {

TensorPage::TensorPage(std::unique_ptr<TensorSession> session)
    : Page(std::move(session), tr("Search by words or globs, or filter as in  nan > 0 or max > 100"))
{
    setDockWidgets(m_facts, new TensorDistribution(tensors()));
    filterBar().setSearchedColumn("readable_name");
    connect(&tensors(), &TensorSession::currentChanged, this, &TensorPage::showFacts);
    connect(&tensors().listing(), &Result::changed, this, &TensorPage::showCount);
    tensors().state().watch({ViewPart::Comparison}, this, [this] { followComparison(); });
    tensors().state().watch(&Place::tab, this, [this] { followComparison(); });
    followComparison();
    showFacts();

    const Json details = tensors().details();
    const auto state = details["optimizer_values"].get<std::uint64_t>();
    m_status = qs(fmt::format("{}, {}{}, {}, {}", counted(details["tensors"], "tensor"),
                              counted(details["parameters"], "parameter"),
                              state > 0 ? " and " + counted(state, "optimizer value") : "", humanSize(details["bytes"]),
                              tensors().tensors()->info().format));
    m_briefSize = roughCount(details["parameters"]);
}

std::vector<std::pair<QString, std::string>> TensorPage::parts() const
{
    std::vector<std::pair<QString, std::string>> all;
    for (const TensorInfo& tensor : tensors().tensors()->info().tensors)
        all.emplace_back(qs(tensor.label()), tensor.name);
    return all;
}

std::pair<QString, std::string> TensorPage::selectedPart() const
{
    const TensorCursor& cursor = tensors().cursor();
    if (!cursor.hasTensor())
        return {};
    return {shown(cursor.tensor().label(), 60), cursor.tensor().name};
}

void TensorPage::addMenuEntries(QMenu* menu, const std::string& name)
{
    if (name.empty())
        addTensorSetEntries(menu, this, tensors());
    else
        addTensorEntries(menu, tensors(), name);
}

void TensorPage::exportSelection(bool asRepair)
{
    auto* dialog = new ExportDialog(this, exportOffer(tensors(), asRepair), session().activity());
    connect(dialog, &ExportDialog::exported, this,
            [this](const Path& output, const TensorChanges& changes) { m_exports[output] = changes; });
    dialog->open();
}

void TensorPage::applyFilter(const std::string& filter, View& view) const
{
    const bool isOfComparison = !view.comparison.paths.empty() && isAboutComparison(filter);
    view.comparison.where = isOfComparison ? filter : "";
    view.setFilter(isOfComparison ? "" : filter);
    if (isOfComparison)
        view.place.tab = "compare";
    else if (!filter.empty() && !showsSelectedTensors(view.place.tab))
        view.place.tab = "tensors";
}

std::string TensorPage::filterOf(const View& view) const
{
    return view.place.tab == "compare" ? bothFilters(view.where, view.comparison.where) : view.where;
}

void TensorPage::followComparison()
{
    std::vector<std::string> names = tensorFilterColumns();
    if (!view().comparison.paths.empty())
        std::ranges::copy(comparisonFilterColumns(), std::back_inserter(names));
    filterBar().setNames(names, true);
    if (filterOf(view()) != m_shownFilter) // What is half typed stays.
        showFilter();
    m_shownFilter = filterOf(view());
}

Comparison TensorPage::comparisonWith(const View& address) const
{
    Comparison comparison = Page::comparisonWith(address);
    comparison.isFiltered = true; // A's hits say which pairs there are.
    if (const auto exported = m_exports.find(address.paths.front()); exported != m_exports.end())
        comparison.changes = exported->second;
    return comparison;
}

void TensorPage::showFacts()
{
    if (const std::optional<TensorId> id = tensors().current())
        m_facts->showNodes(tensorFacts(*tensors().tensors(), *id));
}

void TensorPage::showCount()
{
    const ListingResult& listing = tensors().listing();
    const QString count =
        tr("%1 of %2").arg(qs(grouped(listing.ids().size())), qs(grouped(tensors().tensors()->info().tensors.size())));
    filterBar().setCount(listing.hasAllTensors() ? QString() : count);
}

} // namespace tensorscope
