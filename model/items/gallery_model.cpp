#include "model/items/gallery_model.h"

#include "model/items/box_overlay.h"
#include "model/items/cell_preview.h"
#include "model/items/record_table_model.h"
#include "model/items/roles.h"
#include "model/loader/qt_text.h"

namespace tensorscope {

GalleryModel::GalleryModel(RecordSession& session, qreal pixelRatio, QObject* parent)
    : QAbstractTableModel(parent), m_session(session), m_pixelRatio(pixelRatio), m_previews(session.activity())
{
    const auto repaint = [this] {
        if (m_rowCount > 0)
            Q_EMIT dataChanged(index(0, 0), index(m_rowCount - 1, m_perRow - 1));
    };
    connect(&m_window, &RowWindow::moved, this, &GalleryModel::resetRows);
    connect(&m_window, &RowWindow::grown, this, [this, repaint] {
        if (const int rows = (m_window.size() + m_perRow - 1) / m_perRow; rows > m_rowCount) {
            beginInsertRows({}, m_rowCount, rows - 1);
            m_rowCount = rows;
            endInsertRows();
        }
        repaint();
    });
    followRows(m_window, session.rows());
    connect(&session, &RecordSession::appearanceChanged, this, &GalleryModel::resetPreviews);
    connect(&session.marks(), &Result::changed, this, repaint);
    connect(&m_previews, &PreviewCache::loaded, this, repaint);
}

QVariant GalleryModel::data(const QModelIndex& index, int role) const
{
    const std::optional<RecordNumber> number = numberAt(index);
    if (!number)
        return {};
    const RecordPreview* preview = m_previews.find(*number);
    const CellPreview* tile = preview ? &preview->cells.begin()->second : nullptr;
    switch (role) {
    case Qt::DisplayRole: return qs(grouped(*number)) + (tile && !tile->text.isEmpty() ? "  " + tile->text : QString());
    case Qt::ToolTipRole: return tile ? plainTip(tile->text) : QVariant();
    case MarkedRole: return m_session.marks().contains(*number);
    case PictureRole: return tile ? tile->picture : QVariant();
    case ToneRole: return QVariant::fromValue(preview && !preview->damage.isEmpty() ? Tone::Bad : Tone::Muted);
    default: return {};
    }
}

Qt::ItemFlags GalleryModel::flags(const QModelIndex& index) const
{
    return numberAt(index) ? QAbstractTableModel::flags(index) : Qt::NoItemFlags;
}

void GalleryModel::setPictures(const std::string& column, QSize size)
{
    m_column = column;
    m_size = size;
    resetPreviews();
}

void GalleryModel::setPerRow(int count)
{
    if (m_perRow == count)
        return;
    beginResetModel();
    m_perRow = count;
    m_rowCount = (m_window.size() + m_perRow - 1) / m_perRow;
    endResetModel();
}

std::optional<RecordNumber> GalleryModel::numberAt(const QModelIndex& index) const
{
    const int place = index.row() * m_perRow + index.column();
    if (!index.isValid() || place >= m_window.size() || m_window.base() + place >= m_session.rows().order().size())
        return std::nullopt;
    return m_session.rows().order().numberAt(m_window.base() + place);
}

QModelIndex GalleryModel::reveal(RecordNumber number)
{
    const std::optional<std::uint64_t> position = m_session.rows().order().rowOf(number);
    if (!position)
        return {};
    const int place = m_window.reveal(*position);
    return index(place / m_perRow, place % m_perRow);
}

void GalleryModel::resetRows()
{
    beginResetModel();
    m_rowCount = (m_window.size() + m_perRow - 1) / m_perRow;
    endResetModel();
}

void GalleryModel::resetPreviews()
{
    const ColumnHints& hints = m_session.reading().hints();
    const std::optional<BoxColumns>& boxes = m_session.boxes().columns();
    std::vector<std::string> names = boxes ? boxes->allNames() : std::vector<std::string>();
    const std::string label = !boxes && m_session.columns().has("label") ? "label" : "image/class/label";
    names.insert(names.end(), {m_column, label});
    const auto render = [hints, boxes, label, column = m_column, size = m_size * m_pixelRatio,
                         ratio = m_pixelRatio](const Batch& batch, Row row) {
        const CellLookup cellOf = [&](std::string_view name) { return batch.cell(name, row); };
        const std::optional<Array> cell = cellOf(column);
        Picture picture = (cell ? pictureInCell(withHint(*cell, hintFor(hints, column)), size) : std::nullopt)
                              .value_or(Picture{.fault = "no picture"});
        enlarge(picture, size);
        if (boxes)
            drawBoxes(picture, column, *boxes, cellOf, hints, ratio);
        RecordPreview preview{.damage = shown(batch.records[row].damaged ? batch.damageOf(row) : picture.fault)};
        const std::optional<Array> caption = cellOf(label);
        preview.cells[column] = {preview.damage.isEmpty() && caption ? previewCell(*caption, hintFor(hints, label)).text
                                                                     : preview.damage,
                                 {},
                                 picture.image};
        return preview;
    };
    const std::shared_ptr<const RecordReading>& reading = m_session.reading().latest();
    m_previews.reset(m_column.empty() || !reading ? nullptr : reading->records, ColumnChoice::only(names), render);
}

} // namespace tensorscope
