#pragma once

#include "model/data/record_set.h"
#include "model/loader/job.h"

#include <QCache>
#include <QImage>
#include <QTimer>

#include <absl/container/flat_hash_map.h>

#include <set>

namespace tensorscope {

/// As much of a cell as a table shows.
struct CellPreview {
    enum class Style : std::uint8_t { Text, Figures, Muted };

    QString text;
    Style style = Style::Text;
    QImage picture;
    std::optional<Array> items; ///< Set where they are few and short enough to filter by.
};

struct RecordPreview {
    QString damage;
    absl::flat_hash_map<std::string, CellPreview> cells;
};

/// Previews of the records on screen, within a budget of bytes. Asking for one that is not there starts loading it,
/// and whatever was asked for last goes first.
class PreviewCache : public QObject {
    Q_OBJECT

public:
    /// Runs on another thread.
    using Render = std::function<RecordPreview(const Batch&, Row)>;

    explicit PreviewCache(Activity& activity);

    void reset(IndexedRecordsPtr records, ColumnChoice columns, Render render);
    /// Null until loaded() has been emitted for it. Valid until control returns to the event loop.
    const RecordPreview* find(RecordNumber number);

Q_SIGNALS:
    void loaded();
    void picturesMet(const std::string& column);
    /// In the order in which they are to be shown.
    void columnsMet(const std::vector<std::string>& names);

private:
    using Previews = std::vector<std::pair<RecordNumber, RecordPreview>>;

    /// What one batch or one stretch of time has brought.
    struct Delivery {
        std::vector<std::string> columns;
        Previews previews;
    };

    void load();
    void store(Delivery delivery);

    IndexedRecordsPtr m_records;
    ColumnChoice m_columns;
    Render m_render;
    QCache<RecordNumber, RecordPreview> m_cache{96 * MiB};
    std::set<RecordNumber> m_wanted;
    std::set<RecordNumber> m_loading;
    bool m_hasFailed = false;
    QTimer m_timer;
    Job m_job;
};

} // namespace tensorscope
