#include "app/window/record_menus.h"

#include "model/analysis/records/decoding_guesses.h"
#include "model/items/cell_preview.h"
#include "model/loader/qt_text.h"
#include "model/query/filter/filter_writing.h"
#include "views/common/controls.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/record_dialogs.h"

namespace tensorscope {
namespace {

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

} // namespace tensorscope
