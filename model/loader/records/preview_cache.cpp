#include "model/loader/records/preview_cache.h"

#include "model/analysis/records/column_order.h"

#include <QElapsedTimer>

namespace tensorscope {
namespace {

qsizetype costOf(const RecordPreview& preview)
{
    qsizetype bytes = 200;
    for (const auto& [name, cell] : preview.cells)
        bytes += (cell.items ? 600 : 300) + std::ssize(name) + 2 * cell.text.size() + cell.picture.sizeInBytes();
    // However wide the records, a screenful must fit, or showing one would evict another without end.
    return std::min<qsizetype>(bytes, 512 * KiB);
}

} // namespace

PreviewCache::PreviewCache(Activity& activity) : m_job(activity)
{
    // One painting asks for all its rows before this fires.
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &PreviewCache::load);
    connect(&m_job, &Job::failed, this, [this, &activity](const QString& message) {
        m_hasFailed = true;
        Q_EMIT activity.failed(message);
    });
}

void PreviewCache::reset(IndexedRecordsPtr records, ColumnChoice columns, Render render)
{
    m_job.cancel();
    m_records = std::move(records);
    m_columns = std::move(columns);
    m_render = std::move(render);
    m_cache.clear();
    m_hasFailed = false;
    Q_EMIT loaded();
}

const RecordPreview* PreviewCache::find(RecordNumber number)
{
    const RecordPreview* preview = m_cache.object(number);
    if (!preview && m_records && !m_hasFailed && m_wanted.insert(number).second)
        m_timer.start();
    return preview;
}

void PreviewCache::load()
{
    const std::set<RecordNumber> wanted = std::exchange(m_wanted, {});
    if (m_job.isRunning() && std::ranges::includes(m_loading, wanted))
        return;
    m_loading = wanted;
    const auto work = [records = m_records, columns = m_columns, render = m_render,
                       numbers = std::vector(wanted.begin(), wanted.end())](Job::Context& job, const auto& report) {
        Delivery ready;
        QElapsedTimer clock;
        clock.start();
        const auto visit = [&](const Batch& batch) {
            Delivery met;
            for (const Column* column : ColumnOrder(records->info().columnOrder).sorted(batch))
                met.columns.push_back(column->name());
            report(std::move(met));
            for (Row row = 0; row < batch.size(); ++row) {
                job.progress.throwIfCancelled();
                ready.previews.emplace_back(batch.records[row].number, render(batch, row));
                if (clock.elapsed() > 40) { // Pictures take a while, so they show as they come.
                    report(std::exchange(ready, {}));
                    clock.restart();
                }
            }
        };
        records->read(numbers, columns, visit, job.progress);
        return ready;
    };
    const auto take = [this](Delivery delivery) { store(std::move(delivery)); };
    m_job.start(work, take, take);
}

void PreviewCache::store(Delivery delivery)
{
    if (!delivery.columns.empty())
        Q_EMIT columnsMet(delivery.columns);
    Previews& previews = delivery.previews;
    std::set<std::string> withPictures;
    for (auto& [number, preview] : previews) {
        for (const auto& [name, cell] : preview.cells) {
            if (!cell.picture.isNull())
                withPictures.insert(name);
        }
        const qsizetype cost = costOf(preview);
        m_cache.insert(number, new RecordPreview(std::move(preview)), cost);
    }
    for (const std::string& name : withPictures)
        Q_EMIT picturesMet(name);
    if (!previews.empty())
        Q_EMIT loaded();
}

} // namespace tensorscope
