#include "model/items/list_model.h"

#include "model/data/notation.h"
#include "model/export/delimited_text.h"
#include "model/io/path.h"
#include "model/loader/qt_text.h"

#include <cmath>
#include <numeric>

namespace tensorscope {
namespace {

void sortItems(ListContent& content, int column, bool isDescending, const Progress& progress)
{
    struct Keyed {
        std::size_t item;
        std::optional<Number> number;
        std::string text;
    };
    std::vector<Keyed> all;
    for (const std::size_t item : content.items) {
        progress.throwIfCancelled();
        const ListCell cell = content.cell(item, column);
        const bool isNan = cell.number && cell.number->isNan();
        all.push_back({item, isNan ? Number(HUGE_VAL) : cell.number, cell.number ? "" : cell.text.toStdString()});
    }
    const auto isLess = [](const Keyed& a, const Keyed& b) {
        return a.number != b.number ? a.number < b.number : naturalLess(a.text, b.text);
    };
    const auto blanks = std::stable_partition(all.begin(), all.end(),
                                              [](const Keyed& each) { return each.number || !each.text.empty(); });
    std::stable_sort(all.begin(), blanks,
                     [&](const Keyed& a, const Keyed& b) { return isDescending ? isLess(b, a) : isLess(a, b); });
    std::ranges::transform(all, content.items.begin(), &Keyed::item);
}

} // namespace

ListCell ListCell::ofText(std::string_view bytes, Tone tone)
{
    return {.text = shown(bytes), .tone = tone};
}

ListCell ListCell::ofCount(std::uint64_t count)
{
    return {qs(grouped(count)), static_cast<Number>(count)};
}

ListCell ListCell::ofNumber(Number value)
{
    return {qs(rounded(value)), value, value.isFinite() ? Tone::Plain : Tone::Bad};
}

ListCell ListCell::ofFigure(const Summary& summary, Figure figure)
{
    ListCell cell{qs(figureText(summary, figure)), figureValue(summary, figure)};
    if (figure == Figure::Nan || figure == Figure::Infinite)
        cell.tone = cell.number > 0 ? Tone::Bad : Tone::Muted;
    return cell;
}

void ListContent::listAll(std::size_t count)
{
    items.resize(count);
    std::iota(items.begin(), items.end(), std::size_t{0});
}

std::string ListContent::delimited(bool withTabs, const Progress& progress) const
{
    DelimitedText text({.format = withTabs ? ExportFormat::Tsv : ExportFormat::Csv});
    std::vector<std::string> titles;
    for (const Heading& heading : headings)
        titles.push_back(heading.title.toStdString());
    text.appendRow(titles);
    for (const std::size_t item : items) {
        progress.throwIfCancelled();
        for (int column = 0; column < std::ssize(headings); ++column) {
            if (column > 0)
                text.endCell();
            const ListCell own = cell(item, column);
            if (own.number)
                text.appendNumber(*own.number);
            else if (!own.text.isEmpty())
                text.appendText(own.text.toStdString());
        }
        text.endRow();
    }
    return text.take().toString();
}

ListModel::ListModel(Activity& activity, QObject* parent) : QAbstractTableModel(parent), m_activity(activity) {}

QVariant ListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue((m_shown.headings[index.column()].isNumeric ? Qt::AlignRight : Qt::AlignLeft) |
                                   Qt::AlignVCenter);
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != ToneRole && role != BarsRole &&
        role != IconNameRole)
        return {};
    const ListCell cell = m_shown.cell(itemAt(index.row()), index.column());
    switch (role) {
    case Qt::DisplayRole: return cell.text;
    case Qt::ToolTipRole: return plainTip(cell.tip.isEmpty() ? cell.text : cell.tip);
    case ToneRole: return QVariant::fromValue(cell.tone);
    case IconNameRole: return cell.icon ? QString(cell.icon) : QVariant();
    default:
        return cell.bars.empty() ? QVariant() : QVariant::fromValue(QList<float>(cell.bars.begin(), cell.bars.end()));
    }
}

QVariant ListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue((m_shown.headings[section].isNumeric ? Qt::AlignRight : Qt::AlignLeft) |
                                   Qt::AlignVCenter);
    // The space lines a title up with its figures, clear of the next title.
    const auto& heading = m_shown.headings[section];
    return role == Qt::DisplayRole ? heading.title + (heading.isNumeric ? "\u2002" : "") : QVariant();
}

void ListModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_sortOrder = order;
    arrange();
}

void ListModel::setContent(ListContent content)
{
    m_all = std::move(content);

    arrange();
}

QModelIndex ListModel::indexOf(std::size_t item) const
{
    return index(static_cast<int>(std::ranges::find(m_shown.items, item) - m_shown.items.begin()), 0);
}

void ListModel::arrange()
{
    m_job.cancel();
    const int column = m_sortColumn < std::ssize(m_all.headings) ? m_sortColumn : -1;
    if (column < 0)
        return show(m_all);
    const auto work = [content = m_all, column, order = m_sortOrder](Job::Context& job) mutable {
        sortItems(content, column, order == Qt::DescendingOrder, job.progress);
        return content;
    };
    m_job.start(work, [this](ListContent content) { show(std::move(content)); });
}

void ListModel::show(ListContent content)
{
    if (content.headings.size() != m_shown.headings.size() || content.items.size() != m_shown.items.size()) {
        beginResetModel();
        std::swap(m_shown, content);
        endResetModel();
    } else if (content.items == m_shown.items) {
        std::swap(m_shown, content);
        if (rowCount() > 0)
            Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    } else {
        Q_EMIT layoutAboutToBeChanged();
        std::swap(m_shown, content);
        const QModelIndexList held = persistentIndexList();
        absl::flat_hash_map<std::size_t, int> rows;
        for (int row = 0; !held.isEmpty() && row < rowCount(); ++row)
            rows[itemAt(row)] = row;
        for (const QModelIndex& old : held) {
            const auto found = rows.find(content.items[old.row()]);
            changePersistentIndex(old, found == rows.end() ? QModelIndex() : index(found->second, old.column()));
        }
        Q_EMIT layoutChanged();
    }
    discard(std::make_shared<ListContent>(std::move(content)));
    Q_EMIT arranged();
}

} // namespace tensorscope
