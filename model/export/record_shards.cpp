#include "model/export/earlier_export.h"
#include "model/export/example_encoding.h"
#include "model/export/writers.h"
#include "model/formats/framing/frame.h"
#include "model/io/gzip_writer.h"
#include "model/io/path.h"

namespace tensorscope {
namespace {

/// The records of one batch, ready to write.
struct FramedBatch {
    Buffer bytes;
    std::vector<std::size_t> starts = {0}; ///< And the end.
    DeflatedPiece compressed;
};

/// Fills shards one after another, so that records keep their order and only one file is open.
class ShardWriter {
public:
    ShardWriter(ExportJob& job, std::uint64_t records)
        : m_job(job), m_records(records), m_count(std::max(job.options.shards, 1U))
    {
        for (std::uint32_t shard = 0; shard < m_count; ++shard)
            job.output->checkTarget(pathOf(shard));
        retireEarlierExport();
        openShard();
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
            if (!m_gzip)
                m_sink->write(part);
            else if (end - first == count)
                m_gzip->write(batch.compressed);
            else
                m_gzip->write(DeflatedPiece::of(part));
            m_written += end - first;
            first = end;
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
        const Path& output = m_job.options.output;
        return m_job.options.shards == 0 ? output : ShardStem::ofRecordFile(output).pathOf(shard, m_count);
    }

    void retireEarlierExport() const
    {
        const Path& output = m_job.options.output;
        if (output == "-")
            return;
        for (const Path& shard : ShardStem::ofRecordFile(output).existingShards(m_job.progress))
            m_job.output->retire(shard);
        if (m_job.options.shards > 0 && Survey(m_job.progress).isFile(output))
            m_job.output->retire(output);
    }

    void openShard()
    {
        m_sink.emplace(m_job.output->create(pathOf(m_shard)));
        if (compresses())
            m_gzip.emplace(*m_sink);
    }

    void nextShard()
    {
        if (m_gzip)
            m_gzip->finish();
        m_sink->close();
        if (++m_shard < m_count)
            openShard();
    }

    ExportJob& m_job;
    std::uint64_t m_records;
    std::uint32_t m_count;
    std::uint32_t m_shard = 0;
    std::uint64_t m_written = 0;
    std::optional<FileSink> m_sink;
    std::optional<GzipWriter> m_gzip;
};

} // namespace

void writeRecordShards(const RecordSet& records, ExportJob& job)
{
    const RecordSetInfo& info = records.info();
    if (job.options.shards > 1)
        job.accept(checkAllRecords(records, job.progress));
    ShardWriter writer(job, job.report.count);
    if (info.payloadStandsAlone && info.hasSeveralRuns)
        job.note("The events of several runs are written as one, since an event does not say which run it is of.");
    const ColumnOrder order(info.columnOrder);
    const auto work = [&](const Batch& batch) {
        const auto framed = std::make_shared<FramedBatch>();
        const RowCells cells(order.sorted(batch), batch.size());
        for (Row row = 0; row < batch.size(); ++row) {
            if (batch.records[row].damaged)
                continue;
            if (info.payloadStandsAlone && batch.records[row].isAltered)
                appendFrame(framed->bytes, alterExample(batch.records[row], info.assignedColumns, cells, row, job));
            else if (info.payloadStandsAlone)
                appendFrame(framed->bytes, batch.records[row].payload);
            else
                appendFrame(framed->bytes, encodeExample(cells, row, info.hasFeatureLists, job));
            framed->starts.push_back(framed->bytes.size());
        }
        if (writer.compresses())
            framed->compressed = DeflatedPiece::of(framed->bytes.view());
        return [&writer, framed] {
            writer.write(*framed);
            return true;
        };
    };
    const ColumnChoice columns =
        info.payloadStandsAlone ? ColumnChoice::only(info.assignedColumns) : ColumnChoice::all();
    job.accept(records.scan({.columns = columns, .order = ScanOrder::Shown}, work, job.progress));
    writer.finish();
}

} // namespace tensorscope
