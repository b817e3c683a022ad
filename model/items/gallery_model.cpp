#include "model/items/gallery_model.h"

#include "model/items/cell_preview.h"
#include "model/items/record_table_model.h"
#include "model/items/roles.h"
#include "model/items/scene_painting.h"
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
    connect(&session, &RecordSession::depictionChanged, this, &GalleryModel::resetPreviews);
    connect(&m_previews, &PreviewCache::loaded, this, repaint);
    connect(&m_previews, &PreviewCache::loaded, this, &GalleryModel::picturesLoaded);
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

Legend GalleryModel::legend() const
{
    const std::scoped_lock lock(m_legend->mutex);
    return m_legend->entries;
}

void GalleryModel::resetPreviews()
{
    const Depiction depiction = m_session.depiction();
    const std::string column = m_column.value_or("");
    const std::string label =
        !depiction.columns.boxes && m_session.columns().has("label") ? "label" : "image/class/label";
    std::vector<std::string> names = depiction.columns.allNames();
    names.insert(names.end(), {column, label});
    for (const std::string& band : depiction.choices.bands)
        names.insert(names.end(), {band, columnOfBand(band)});

    m_legend = std::make_shared<SharedLegend>();
    const auto render = [depiction, label, column, legend = m_legend, size = m_size * m_pixelRatio,
                         ratio = m_pixelRatio](const Batch& batch, Row row) {
        const CellLookup cellOf = [&](std::string_view name) { return batch.cell(name, row); };
        const Scene scene = Scene::ofRecord(column, cellOf, depiction, size);
        RecordPreview preview{.damage = shown(batch.records[row].damaged ? batch.damageOf(row) : scene.picture.fault)};
        CellPreview& tile = preview.cells[column];
        tile = {preview.damage, {}, renderScene(scene, size, depiction.choices, ratio)};
        if (tile.text.isEmpty())
            tile.text = scene.misfits.join(' ');
        const std::optional<Array> caption = cellOf(label);
        if (tile.text.isEmpty() && caption && !holdsPicture(*caption, hintFor(depiction.hints, label)))
            tile.text = previewCell(*caption, hintFor(depiction.hints, label)).text;

        const std::scoped_lock lock(legend->mutex);
        if (legend->entries.size() < ClassMap::mostClasses)
            legend->entries.insert(scene.legend.begin(), scene.legend.end());
        return preview;
    };
    const std::shared_ptr<const RecordReading>& reading = m_session.reading().latest();
    m_previews.reset(m_column && reading ? reading->records : nullptr, ColumnChoice::only(names), render);
}

} // namespace tensorscope
