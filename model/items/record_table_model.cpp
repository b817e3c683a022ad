#include "model/items/record_table_model.h"

#include "model/analysis/summary/summary_text.h"
#include "model/items/cell_preview.h"
#include "model/items/roles.h"
#include "model/loader/qt_text.h"

namespace tensorscope {

RecordTableModel::RecordTableModel(RecordSession& session, qreal pixelRatio, QObject* parent)
    : QAbstractTableModel(parent), m_session(session), m_pixelRatio(pixelRatio), m_previews(session.activity())
{
    connect(&m_window, &RowWindow::moved, this, [this] {
        beginResetModel();
        m_rowCount = m_window.size();
        endResetModel();
    });
    connect(&m_window, &RowWindow::grown, this, [this] {
        if (m_window.size() <= m_rowCount)
            return;
        beginInsertRows({}, m_rowCount, m_window.size() - 1);
        m_rowCount = m_window.size();
        endInsertRows();
    });
    followRows(m_window, session.rows());
    connect(&session.marks(), &Result::changed, this, [this] {
        if (m_rowCount > 0)
            Q_EMIT dataChanged(index(0, 0), index(m_rowCount - 1, columnCount() - 1));
    });
    connect(&session, &RecordSession::appearanceChanged, this, &RecordTableModel::resetPreviews);
    session.state().watch(&Place::pictures, this, [this] { resetPreviews(); });
    connect(&session.statistics(), &Result::changed, this,
            [this] { Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1); });
    connect(&session, &RecordSession::tableColumnsChanged, this, &RecordTableModel::takeColumns);
    connect(&m_previews, &PreviewCache::picturesMet, &session.columns(), &ColumnCatalogue::notePictures);
    connect(&m_previews, &PreviewCache::columnsMet, &session.columns(), &ColumnCatalogue::note);
    connect(&m_previews, &PreviewCache::loaded, this, [this] {
        if (m_rowCount > 0)
            Q_EMIT dataChanged(index(0, 0), index(m_rowCount - 1, columnCount() - 1));
        Q_EMIT previewsLoaded();
    });
    takeColumns();
    resetPreviews();
}

void RecordTableModel::resetPreviews()
{
    const std::shared_ptr<const RecordReading>& reading = m_session.reading().latest();
    if (!reading)
        return;
    const auto render = [depiction = m_session.depiction(), ratio = m_pixelRatio](const Batch& batch, Row row) {
        RecordPreview preview{.damage = shown(batch.damageOf(row))};
        for (const auto& column : batch.columns) {
            const std::optional<std::size_t> cell = column->cellOf(row);
            if (!cell)
                continue;
            const Array array = column->array(*cell);
            CellPreview& shownCell = preview.cells[column->name()];
            shownCell = previewCell(column->name(), array, depiction, thumbnailSize * ratio);
            if (canFilterBy(array.values))
                shownCell.items = array.detached();
        }
        for (const auto& [name, hint] : depiction.hints) {
            if (const auto cell = preview.cells.find(name);
                hint.fallback &&
                (cell == preview.cells.end() || batch.cell(name, row).value_or(Array()).dtype() == DType::Untyped))
                preview.cells[name] = {tr("%1 (default)").arg(previewCell(*hint.fallback, &hint).text),
                                       CellPreview::Style::Muted};
        }
        return preview;
    };
    m_previews.reset(reading->records, ColumnChoice::all(), render);
}

QVariant RecordTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || m_window.base() + index.row() >= m_session.rows().order().size())
        return {};
    const RecordNumber number = numberAt(index.row());
    const bool isMarked = m_session.marks().contains(number);
    if (role == MarkedRole)
        return isMarked;
    const RecordPreview* preview = m_previews.find(number);
    if (index.column() > 0)
        return preview ? cellData(*preview, index.column(), role) : QVariant();
    const bool isDamaged = preview && !preview->damage.isEmpty();
    switch (role) {
    case Qt::DisplayRole: return qs(grouped(number));
    case Qt::TextAlignmentRole: return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ToolTipRole: return isDamaged ? plainTip(preview->damage) : QVariant();
    case ToneRole: return QVariant::fromValue(isDamaged ? Tone::Bad : isMarked ? Tone::Warning : Tone::Muted);
    case IconNameRole: return isMarked ? QStringLiteral("mark") : QString();
    default: return {};
    }
}

QVariant RecordTableModel::cellData(const RecordPreview& preview, int column, int role) const
{
    if (!preview.damage.isEmpty()) {
        if (role == Qt::DisplayRole || role == Qt::ToolTipRole)
            return role == Qt::DisplayRole ? tr("damaged") : plainTip(preview.damage);
        return role == ToneRole ? QVariant::fromValue(Tone::Bad) : QVariant();
    }
    static const CellPreview absent{QStringLiteral("—"), CellPreview::Style::Muted};
    const auto found = preview.cells.find(m_shown[column - 1]);
    const CellPreview& cell = found == preview.cells.end() ? absent : found->second;
    switch (role) {
    case Qt::DisplayRole: return cell.text;
    case Qt::ToolTipRole: return &cell == &absent ? tr("This record does not have the column.") : plainTip(cell.text);
    case Qt::TextAlignmentRole: {
        // A lone number among lists lines up with them.
        const ColumnStatistics* statistics = m_session.statistics().of(*nameAt(column));
        const bool isFigure =
            cell.style == CellPreview::Style::Figures && (!statistics || statistics->profile.lengths.max <= 1);
        return QVariant::fromValue((isFigure ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }
    case ToneRole: return QVariant::fromValue(cell.style == CellPreview::Style::Muted ? Tone::Muted : Tone::Plain);
    case PictureRole: return cell.picture.isNull() ? QVariant() : cell.picture;
    default: return {};
    }
}

QVariant RecordTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const std::string* name = orientation == Qt::Horizontal ? nameAt(section) : nullptr;
    if (!name)
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? QStringLiteral("#") : QVariant();
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole)
        return role == Qt::DisplayRole ? shown(*name, 200) : plainTip(shown(*name));
    const ColumnStatistics* statistics = m_session.statistics().of(*name);
    if (statistics && role == CaptionRole) {
        const ColumnProfile& profile = statistics->profile;
        const std::string length = profile.lengthText();
        return qs(dtypeName(profile.key.dtype) + (length == "1"             ? ""
                                                  : length.starts_with('[') ? " " + length
                                                                            : " [" + length + "]"));
    }
    if (statistics && role == BarsRole) {
        const std::vector<float> bars = barHeights(statistics->summary, 32);
        return QVariant::fromValue(QList<float>(bars.begin(), bars.end()));
    }
    return {};
}

std::optional<int> RecordTableModel::columnNamed(std::string_view name) const
{
    const auto found = std::ranges::find(m_shown, name);
    return found == m_shown.end() ? std::nullopt : std::optional(static_cast<int>(found - m_shown.begin()) + 1);
}

const Array* RecordTableModel::itemsAt(const QModelIndex& index) const
{
    const std::string* name = index.isValid() ? nameAt(index.column()) : nullptr;
    const RecordPreview* preview = name ? m_previews.find(numberAt(index.row())) : nullptr;
    if (!preview)
        return nullptr;
    const auto cell = preview->cells.find(*name);
    return cell != preview->cells.end() && cell->second.items ? &*cell->second.items : nullptr;
}

/// Never a reset, which would lose the place in the rows.
void RecordTableModel::takeColumns()
{
    std::vector<std::string> names = m_session.tableColumns();
    const std::vector<std::string>& pinned = m_session.view().place.pinned;
    const auto firstLoose = std::ranges::find_if(
        names, [&pinned](const std::string& name) { return std::ranges::count(pinned, name) == 0; });
    const auto pinnedCount = static_cast<int>(firstLoose - names.begin());
    const bool areOnlyAdded =
        pinnedCount == m_pinnedCount && std::ranges::mismatch(m_shown, names).in1 == m_shown.end();
    if (!areOnlyAdded && !m_shown.empty()) {
        beginRemoveColumns({}, 1, columnCount() - 1);
        m_shown.clear();
        m_pinnedCount = 0;
        endRemoveColumns();
    }
    if (names.size() > m_shown.size()) {
        beginInsertColumns({}, columnCount(), static_cast<int>(names.size()));
        m_shown = std::move(names);
        m_pinnedCount = pinnedCount;
        endInsertColumns();
    }
}

void followRows(RowWindow& window, const RowsResult& rows)
{
    QObject::connect(&rows, &RowsResult::reset, &window, [&] { window.reset(rows.order().size()); });
    QObject::connect(&rows, &RowsResult::grown, &window, [&] { window.grow(rows.order().size()); });
    window.reset(rows.order().size());
}

} // namespace tensorscope
