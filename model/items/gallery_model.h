#pragma once

#include "model/items/row_window.h"
#include "model/items/scene.h"
#include "model/loader/records/preview_cache.h"
#include "model/loader/records/record_session.h"

#include <QAbstractTableModel>
#include <mutex>

namespace tensorscope {

/// A picture for each visible record, with its layers, in rows. A table lays out a million of them at once, where a
/// list view would place each by itself.
class GalleryModel : public QAbstractTableModel {
    Q_OBJECT

public:
    GalleryModel(RecordSession& session, qreal pixelRatio, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rowCount; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_perRow; }
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    /// An empty column stands for the three bands that are chosen as colours.
    void setPictures(const std::string& column, QSize size);
    /// The classes of the masks that have been drawn so far.
    Legend legend() const;
    void setPerRow(int count);

    RowWindow& window() { return m_window; }
    std::optional<RecordNumber> numberAt(const QModelIndex& index) const;
    /// Moves the window if it must.
    QModelIndex reveal(RecordNumber number);

Q_SIGNALS:
    void picturesLoaded();

private:
    struct SharedLegend {
        std::mutex mutex;
        Legend entries;
    };

    void resetRows();
    void resetPreviews();

    RecordSession& m_session;
    qreal m_pixelRatio;
    RowWindow m_window;
    int m_perRow = 1;
    int m_rowCount = 0;
    std::optional<std::string> m_column;
    std::shared_ptr<SharedLegend> m_legend = std::make_shared<SharedLegend>();
    QSize m_size;
    mutable PreviewCache m_previews;
};

} // namespace tensorscope
