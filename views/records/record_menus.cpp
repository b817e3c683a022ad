#include "views/records/record_menus.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/content/steps.h"
#include "model/analysis/records/decoding_guesses.h"
#include "model/items/cell_preview.h"
#include "model/loader/qt_text.h"
#include "model/query/filter/filter_writing.h"
#include "views/common/controls.h"
#include "views/common/file_dialogs.h"
#include "views/dialogs/record_dialogs.h"

namespace tensorscope {
namespace {

void addChoice(QMenu* menu, RecordSession& session, const QString& title, bool isChosen,
               const std::function<void(View&)>& change)
{
    QAction* action = menu->addAction(menuText(title), &session, [&session, change] { session.edit(change); });
    action->setCheckable(true);
    action->setChecked(isChosen);
}

void addOrders(QMenu* menu, QWidget* owner, RecordSession& session, const std::string& column)
{
    const auto add = [&](const QString& title, const std::string& expression, bool descends) {
        const bool isChosen = session.view().sort == expression && session.view().isDescending == descends;
        addChoice(menu, session, title, isChosen, [=](View& view) { view.setOrder(expression, descends); });
    };
    const ColumnStatistics* statistics = session.statistics().of(column);
    const bool isOneString =
        statistics && statistics->profile.key.dtype == DType::String && statistics->profile.lengths.max <= 1;
    const std::string length = measureExpression(column, isOneString ? Measure::Sizes : Measure::Lengths);
    add(QObject::tr("As Stored"), {}, false);
    add(QObject::tr("Least First"), measureExpression(column, Measure::Values), false);
    add(QObject::tr("Greatest First"), measureExpression(column, Measure::Values), true);
    add(QObject::tr("Shortest First"), length, false);
    add(QObject::tr("Longest First"), length, true);
    menu->addSeparator();
    menu->addAction(QObject::tr("By an Expression…"), owner, [owner, &session] { askForOrder(owner, session); });
}

void addQuestions(QMenu* menu, RecordSession& session, const std::string& column)
{
    const auto add = [&](const QString& title, const std::string& tab, const std::function<void(Place&)>& ask) {
        menu->addAction(title, &session, [&session, tab, ask] {
            session.edit([&](View& view) {
                ask(view.place);
                view.place.tab = tab;
            });
        });
    };
    add(QObject::tr("Group by This"), "groups", [column](Place& place) { place.groupBy = {filterName(column)}; });
    add(QObject::tr("What Predicts This?"), "predictors",
        [column](Place& place) { place.target = filterName(column); });
    add(QObject::tr("Plot This"), "plot", [column](Place& place) { place.plotY = std::exchange(place.plotX, column); });
    menu->addSeparator();
}

/// The first such choice starts from the columns that were taken to have steps.
void addStepChoice(QMenu* menu, RecordSession& session, const Record& sample, const std::string& column)
{
    const Array* cell = sample.find(column);
    if (!cell || cell->rowCount() < 2 || session.view().hasRowsOfSteps)
        return;
    const bool hasSteps = isPerStep(session.info(), column, *cell);
    std::vector<std::string> columns;
    for (const auto& [name, array] : sample.cells) {
        if (name == column ? !hasSteps : isPerStep(session.info(), name, array))
            columns.push_back(name);
    }
    if (columns.empty())
        columns.emplace_back(noColumn);
    menu->addSeparator();
    addChoice(menu, session, QObject::tr("A Value for Each Step"), hasSteps,
              [columns](View& view) { view.stepColumns = columns; });
}

void addDecodings(QMenu* menu, QWidget* owner, RecordSession& session, const std::string& column)
{
    const std::vector<Decoding>& applied = session.view().decodings;
    const auto current = std::ranges::find(applied, column, &Decoding::column);
    const std::shared_ptr<const Record> sample = session.current().record();
    const auto add = [&](const QString& title, const std::optional<Decoding>& decoding) {
        const bool isChosen = current == applied.end() ? !decoding : *current == decoding;
        addChoice(menu, session, title, isChosen, [=](View& view) { view.setDecoding(column, decoding); });
    };
    const std::vector<Decoding>& described = session.stored()->info().describedDecodings;
    const bool isDescribed = std::ranges::count(described, column, &Decoding::column) > 0;
    add(isDescribed ? QObject::tr("As the Metadata Says") : QObject::tr("Stored"), std::nullopt);
    std::vector<Decoding> choices = sample ? plausibleDecodings(*sample, column) : std::vector<Decoding>();
    if (current != applied.end()) // The sample has been decoded, so what it suggests is for the wrong bytes.
        choices = {*current};
    for (const Decoding& decoding : choices)
        add(decoding.dtype ? shown(decoding.text().substr(column.size() + 1)) : QObject::tr("Serialized Tensor"),
            decoding);
    menu->addAction(QObject::tr("Other Array…"), owner,
                    [owner, &session, column, sample] { askHowToView(owner, session, column, sample.get()); });
    if (sample)
        addStepChoice(menu, session, *sample, column);
}

} // namespace

void addValueEntries(QMenu* menu, RecordSession& session, const std::string& column, Values values)
{
    if (!canFilterBy(values))
        return;
    menu->addSeparator();
    QSet<QString> offered;
    for (std::size_t i = 0; i < values.size; ++i) {
        const QString text = itemText(values, i, labelsOf(session.reading().hints(), column)).left(40);
        if (offered.contains(text))
            continue;
        offered.insert(text);
        menu->addAction(QObject::tr("Only Records with %1").arg(menuText(text)), &session,
                        [&session, filter = filterForItem(column, values, i)] { session.narrowFilter(filter); });
    }
}

void addColumnEntries(QMenu* menu, QWidget* owner, RecordSession& session, const std::string& column)
{
    if (column.empty())
        return;
    menu->addSeparator();
    if (!isLog(session.stored()->info()))
        addQuestions(menu, session, column);
    addOrders(menu->addMenu(QObject::tr("Sort")), owner, session, column);
    addDecodings(menu->addMenu(QObject::tr("View As")), owner, session, column);
    const auto addNames = [&](const QString& title, IdNames::Use use) {
        menu->addAction(title + "…", owner, [=, &session] {
            askForFile(owner, title, [=, &session](const Path& path) {
                session.edit([&](View& view) { view.setNames({column, path}, use); });
            });
        });
    };
    const ColumnStatistics* statistics = session.statistics().of(column);
    const DType dtype = statistics ? statistics->profile.key.dtype : DType::Untyped;
    const bool areDates = std::ranges::count(session.view().dates, column) > 0;
    if (areDates || (statistics && statistics->summary.numbers && statistics->summary.numbers->max > 1e8)) {
        addChoice(menu, session, QObject::tr("Show as Dates"), areDates, [column](View& view) {
            if (std::erase(view.dates, column) == 0)
                view.dates.push_back(column);
        });
    }
    const bool mayBeIds = isInteger(dtype) || dtype == DType::Untyped;
    if (mayBeIds || column == session.depiction().columns.classMask)
        addNames(QObject::tr("Load Label Names"), IdNames::Use::Labels);
    if (mayBeIds)
        addNames(QObject::tr("Load Vocabulary"), IdNames::Use::Vocabulary);
}

void addDataSetEntries(QMenu* menu, QWidget* owner, RecordSession& session)
{
    menu->addSeparator();
    const bool hasRowsOfSteps = session.view().hasRowsOfSteps;
    const std::shared_ptr<const Record>& sample = session.current().record();
    if (hasRowsOfSteps || (sample && Steps::of(sample->cells, session.info()).count > 0))
        addChoice(menu, session, QObject::tr("A Row for Each Step"), hasRowsOfSteps,
                  [hasRowsOfSteps](View& view) { view.hasRowsOfSteps = !hasRowsOfSteps; });
    menu->addAction(QObject::tr("Compute, Sample or Shuffle…"), owner,
                    [owner, &session] { askForRecordChanges(owner, session); });
    menu->addAction(QObject::tr("Python and Parser Configuration…"), owner,
                    [owner, &session] { showSchema(owner, session); });
    menu->addAction(QObject::tr("Check Against a Parser Configuration…"), owner, [owner, &session] {
        askForFile(owner, QObject::tr("Parser configuration"), [&session](const Path& path) {
            session.edit([&path](View& view) {
                view.schema = path;
                view.place.tab = "problems";
            });
        });
    });
    menu->addAction(QObject::tr("Boxes…"), owner, [owner, &session] { askForBoxColumns(owner, session); });
    if (!session.columns().withPictures().empty())
        menu->addAction(QObject::tr("Masks and Keypoints…"), owner,
                        [owner, &session] { askForAnnotations(owner, session); });
    menu->addAction(QObject::tr("Decode As…"), owner, [owner, &session] {
        askForMessageType(owner, session.activity(), session.view().as,
                          [&session](const DecodeAs& as) { session.edit([&as](View& view) { view.as = as; }); });
    });
}

} // namespace tensorscope
