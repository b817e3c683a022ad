#include "model/export/example_encoding.h"
#include "model/export/writers.h"
#include "model/formats/framing/frame.h"
#include "model/io/deflate.h"

namespace tensorscope {
namespace {

/// The records of one batch, ready to write.
struct FramedBatch {
    Buffer bytes;
    std::vector<std::size_t> starts = {0}; ///< And the end.
    Buffer compressed;
};

/// Fills shards one after another, so that records keep their order and only one file is open.
class ShardWriter {
public:
    ShardWriter(ExportJob& job, std::uint64_t records)
        : m_job(job), m_records(records), m_count(std::max(job.options.shards, 1U))
    {
        for (std::uint32_t shard = 0; shard < m_count; ++shard)
            job.output->checkTarget(pathOf(shard));
        m_sink.emplace(job.output->create(pathOf(0)));
    }

    bool compresses() const { return m_job.options.format == ExportFormat::TfRecordGzip; }

    void write(const FramedBatch& batch)
    {
        const std::size_t count = batch.starts.size() - 1;
        for (std::size_t first = 0; first < count;) {
            while (m_written == endOf(m_shard))
                nextShard();
            const std::size_t end = first + std::min<std::uint64_t>(count - first, endOf(m_shard) - m_written);
            const std::string_view part =
                batch.bytes.view().substr(batch.starts[first], batch.starts[end] - batch.starts[first]);
            if (!compresses())
                m_sink->write(part);
            else
                m_sink->write(end - first == count ? batch.compressed.view() : gzipMember(part).view());
            m_written += end - std::exchange(first, end);
        }
    }

    void finish()
    {
        while (m_shard < m_count)
            nextShard();
    }

private:
    std::uint64_t endOf(std::uint32_t shard) const
    {
        return shard + 1 == m_count
                   ? RecordRange::noEnd
                   : (shard + 1) * (m_records / m_count) + std::min<std::uint64_t>(shard + 1, m_records % m_count);
    }

    Path pathOf(std::uint32_t shard) const
    {
        Path path = m_job.options.output;
        if (m_job.options.shards == 0)
            return path;
        std::string name = path.filename();
        const std::size_t suffix =
            std::min({name.rfind(".tfrecord"), name.ends_with(".gz") ? name.size() - 3 : name.size()});
        return path.replace_filename(name.insert(suffix, fmt::format("-{:05}-of-{:05}", shard, m_count)));
    }

    void nextShard()
    {
        if (compresses() && m_sink->size() == 0)
            m_sink->write(gzipMember({}).view());
        m_sink->close();
        if (++m_shard < m_count)
            m_sink.emplace(m_job.output->create(pathOf(m_shard)));
    }

    ExportJob& m_job;
    std::uint64_t m_records;
    std::uint32_t m_count;
    std::uint32_t m_shard = 0;
    std::uint64_t m_written = 0;
    std::optional<FileSink> m_sink;
};

} // namespace

void writeRecordShards(const RecordSet& records, ExportJob& job)
{
    const RecordSetInfo& info = records.info();
    if (job.options.shards > 1)
        job.accept(checkAllRecords(records, job.progress));
    ShardWriter writer(job, job.report.count);
    const ColumnOrder order(info.columnOrder);
    const auto work = [&](const Batch& batch) {
        const auto framed = std::make_shared<FramedBatch>();
        const RowCells cells(order.sorted(batch), batch.size());
        for (Row row = 0; row < batch.size(); ++row) {
            if (batch.records[row].damaged)
                continue;
            if (info.payloadStandsAlone)
                appendFrame(framed->bytes, batch.records[row].payload);
            else
                appendFrame(framed->bytes, encodeExample(cells, row, info.payload.ends_with("Example"), job));
            framed->starts.push_back(framed->bytes.size());
        }
        if (writer.compresses())
            framed->compressed = gzipMember(framed->bytes.view());
        return [&writer, framed] {
            writer.write(*framed);
            return true;
        };
    };
    job.accept(records.scan({.columns = info.payloadStandsAlone ? ColumnChoice::only({}) : ColumnChoice::all()}, work,
                            job.progress));
    writer.finish();
}

} // namespace tensorscope
