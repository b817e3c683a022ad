#include "model/analysis/checks/record_checks.h"

#include "model/analysis/checks/value_rules.h"
#include "model/analysis/content/content_kind.h"
#include "model/analysis/records/decoding.h"
#include "model/analysis/records/per_column.h"
#include "model/analysis/records/record_hash.h"
#include "model/formats/framing/payload_decoder.h"

#include <tbb/parallel_sort.h>

namespace tensorscope {
namespace {

using Severity = Finding::Severity;

/// "Just a few" records: at most one in twenty, or a single one in ten.
bool isFew(std::uint64_t part, std::uint64_t whole)
{
    return part > 0 && part * (part == 1 ? 10 : 20) <= whole;
}

struct ColumnCensus {
    ColumnProfile profile;
    std::uint64_t strings = 0;
    std::uint64_t pictures = 0;

    void add(const Column& column)
    {
        profile.add(column);
        for (const std::string_view bytes :
             column.dtype() == DType::String ? column.values().strings() : std::span<const std::string_view>()) {
            ++strings;
            pictures += mediaContent(bytes).kind == Content::Kind::Picture ? 1 : 0;
        }
    }

    void merge(const ColumnCensus& other)
    {
        profile.merge(other.profile);
        strings += other.strings;
        pictures += other.pictures;
    }
};

/// A rule about one column that can be stated only once all records have been seen.
struct Expectation {
    CheckId id;
    Finding finding;
    std::function<bool(const std::optional<Array>&)> isBrokenBy;
};

class RecordChecker {
public:
    RecordChecker(const RecordSetPtr& stored, const CheckRequest& request, Progress& progress)
        : m_stored(stored), m_request(request), m_progress(progress), m_decodings(evidentDecodings(*stored, progress)),
          m_records(decodeColumns(stored, m_decodings))
    {
    }

    CheckReport run()
    {
        const ScanReport report = checkEachRecord();
        m_count = report.intact;
        checkAgainstTheRest();
        if (const ParserSchema* schema = m_request.schema.get())
            apply(*m_stored, m_request.columns, [schema](const Batch& batch, Objections& objections) {
                objectToSchemaViolations(*schema, batch, objections);
            });
        findDuplicates();
        return {finished(), report.problems};
    }

private:
    ScanReport apply(const RecordSet& records, const ColumnChoice& columns, const Rule& rule)
    {
        const auto work = [&](const Batch& batch) {
            Objections objections(batch);
            rule(batch, objections);
            return [this, entries = objections.take()] {
                for (const auto& [key, entry] : entries) {
                    Finding& finding = m_findings.try_emplace(key, entry.finding).first->second;
                    for (const RecordNumber number : entry.records)
                        finding.records.add(number);
                }
                return true;
            };
        };
        return records.scan({.columns = columns}, work, m_progress);
    }

    std::optional<BoxColumns> boxColumnsAmong(const std::vector<std::string>& names) const
    {
        return m_request.boxes ? m_request.boxes : BoxColumns::detect(names, m_request.hints);
    }

    ScanReport checkEachRecord()
    {
        return apply(*m_records, m_request.columns, [this](const Batch& batch, Objections& objections) {
            m_census.add(batch, [](const Column& column, ColumnCensus& census) { census.add(column); });
            objectToNonFinite(batch, objections);
            objectToPictures(batch, objections);
            objectToUnknownIds(m_request.hints, batch, objections);
            std::vector<std::string> names;
            for (const auto& column : batch.columns)
                names.push_back(column->name());
            const std::optional<BoxColumns> boxes = boxColumnsAmong(names);
            if (boxes && std::ranges::all_of(boxes->coordinates,
                                             [&](const std::string& name) { return m_request.columns.includes(name); }))
                objectToBoxes(*boxes, batch, objections);

            const RecordHashes hashes = hashRecords(batch);
            const std::scoped_lock lock(m_mutex);
            for (Row row = 0; row < batch.size(); ++row) {
                if (!batch.records[row].damaged)
                    m_hashes.emplace_back(hashes.byRow[row], batch.records[row].number);
            }
        });
    }

    void expect(const std::string& column, CheckId id, Severity severity, std::string message, std::string where,
                std::function<bool(const std::optional<Array>&)> isBrokenBy)
    {
        m_expectations.push_back({id,
                                  {.id = std::string(id.name),
                                   .severity = severity,
                                   .column = column,
                                   .where = std::move(where),
                                   .message = std::move(message)},
                                  std::move(isBrokenBy)});
    }

    void expectOf(const std::string& name, const std::vector<ColumnCensus>& types, bool mayVary)
    {
        const auto isTyped = [](const ColumnCensus& census) { return census.profile.key.dtype != DType::Untyped; };
        const ColumnCensus& usual =
            *std::ranges::max_element(types, {}, [](const ColumnCensus& census) { return census.profile.weight(); });
        const ColumnProfile& profile = usual.profile;
        const DType dtype = profile.key.dtype;
        const std::string quoted = filterName(name);
        if (name == undecodedColumn && !profile.isFlat && !profile.isRagged && m_records->info().payload != "bytes") {
            return expect(name, "undecodable", Severity::Error, "a payload that is no " + m_records->info().payload, "",
                          [](const auto& cell) { return cell && cell->layout.shape.empty(); });
        }
        std::uint64_t present = 0;
        for (const ColumnCensus& census : types)
            present += isTyped(census) ? census.profile.present : 0;
        if (present > profile.present) {
            expect(
                name, "mixed-types", Severity::Error,
                fmt::format("another type than the {} of the others", dtypeName(dtype)),
                fmt::format(R"(not missing({0}) and not dtype({0}) in ("{1}", "untyped"))", quoted, dtypeName(dtype)),
                [dtype](const auto& cell) {
                    return cell && cell->dtype() != dtype && cell->dtype() != DType::Untyped;
                });
        }
        if (usual.pictures < usual.strings &&
            (usual.pictures * 2 >= usual.strings || (name == "image/encoded" && usual.pictures > 0))) {
            const auto isOther = [](std::string_view bytes) {
                return mediaContent(bytes).kind != Content::Kind::Picture;
            };
            expect(name, "image-undecodable", Severity::Error,
                   "a picture that does not decode (it is in no picture format)", "", [isOther](const auto& cell) {
                       return cell && cell->dtype() == DType::String &&
                              std::ranges::any_of(cell->values.strings(), isOther);
                   });
        }
        if (mayVary || !m_records->info().stepColumn.empty() || m_records->info().messageJson)
            return;
        if (isFew(m_count - std::min(m_count, present), m_count)) {
            expect(name, "missing", Severity::Warning, "no value, unlike the others",
                   fmt::format(R"(missing({0}) or dtype({0}) == "untyped")", quoted),
                   [](const auto& cell) { return !cell || cell->dtype() == DType::Untyped; });
        }
        // The vote's lead is at least the majority less the minority, so this passes over no column that qualifies.
        if (!profile.lengths.isConstant() &&
            profile.usualLengthLead * 10 >= static_cast<std::int64_t>(profile.present) * 8) {
            const std::uint64_t length = profile.usualLength;
            expect(name, "length", Severity::Warning,
                   fmt::format("another length than the {} of the others", grouped(length)),
                   fmt::format(R"(dtype({0}) == "{1}" and len({0}) != {2})", quoted, dtypeName(dtype), length),
                   [dtype, length](const auto& cell) {
                       return cell && cell->dtype() == dtype && cell->values.size != length;
                   });
        }
    }

    void checkAgainstTheRest()
    {
        std::map<std::string, std::vector<ColumnCensus>> byName;
        std::vector<std::string> names;
        m_census.forEach(ColumnOrder({}), [&](const ColumnKey& key, const ColumnCensus& census) {
            byName[key.name].push_back(census);
            names.push_back(key.name);
        });
        // Pictures have any number of objects, none included.
        const std::optional<BoxColumns> boxes = boxColumnsAmong(names);
        const std::string objects =
            boxes ? boxes->labels.substr(0, std::min(boxes->labels.find("class/"), boxes->labels.rfind('/') + 1)) : "";
        for (const auto& [name, types] : byName)
            expectOf(name, types, !objects.empty() && name.starts_with(objects));
        if (m_expectations.empty())
            return;

        names.clear();
        std::ranges::transform(m_expectations, std::back_inserter(names),
                               [](const Expectation& expected) { return expected.finding.column; });
        apply(*m_records, ColumnChoice::only(names), [this](const Batch& batch, Objections& objections) {
            for (const Expectation& expected : m_expectations) {
                const Batch own = batch.only(expected.finding.column);
                for (Row row = 0; row < batch.size(); ++row) {
                    if (!batch.records[row].damaged && expected.isBrokenBy(own.cell(expected.finding.column, row)))
                        objections.add(row, expected.id, expected.finding.severity, expected.finding.column,
                                       [&](Finding& finding) { finding = expected.finding; });
                }
            }
        });
        std::erase_if(m_findings, [this](const auto& entry) {
            return entry.first.first == "length" && !isFew(entry.second.records.size(), m_count);
        });
    }

    void findDuplicates()
    {
        if (m_records->info().messageJson)
            return; // Logs repeat themselves.
        tbb::parallel_sort(m_hashes);
        Finding finding{.id = std::string(CheckId("duplicate").name)};
        std::pair<RecordNumber, RecordNumber> first(RecordRange::noEnd, 0); // A copy and its original.
        for (std::size_t i = 1; i < m_hashes.size(); ++i) {
            if (m_hashes[i].first != m_hashes[i - 1].first)
                continue;
            finding.records.add(m_hashes[i].second);
            first = std::min(first, std::pair(m_hashes[i].second, m_hashes[i - 1].second));
        }
        finding.message =
            fmt::format("the same values as an earlier record (record {} repeats {})", first.first, first.second);
        if (!finding.records.empty())
            m_findings[{finding.id, {}}] = finding;
    }

    std::vector<Finding> finished() const
    {
        std::map<std::string, int> uses;
        for (const auto& [key, finding] : m_findings)
            ++uses[finding.id];
        std::vector<Finding> findings;
        for (const auto& [key, stored] : m_findings) {
            Finding& finding = findings.emplace_back(stored);
            finding.count = finding.records.size();
            finding.message = fmt::format("{} {} {}.", counted(finding.count, "record"),
                                          finding.count == 1 ? "has" : "have", finding.message);
            // A filter sees the stored bytes, not the tensors that were found inside them.
            const bool isDecoded = !finding.id.starts_with("schema") &&
                                   std::ranges::count(m_decodings, finding.column, &Decoding::column) > 0;
            if (finding.id == "schema-missing" && finding.count == m_count)
                finding.where = "true"; // A filter may not name a column that no record has.
            else if (finding.where.empty() || isDecoded)
                finding.where = fmt::format("finding(\"{}\"{})", finding.id,
                                            uses[finding.id] > 1 ? ", " + filterString(finding.column) : "");
        }
        sortFindings(findings);
        return findings;
    }

    const RecordSetPtr& m_stored;
    const CheckRequest& m_request;
    Progress& m_progress;
    std::vector<Decoding> m_decodings;
    RecordSetPtr m_records;

    PerColumn<ColumnCensus> m_census{[](const ColumnKey& key) { return ColumnCensus{{key}}; }};
    std::mutex m_mutex;
    std::vector<std::pair<std::uint64_t, RecordNumber>> m_hashes;
    std::uint64_t m_count = 0;
    std::vector<Expectation> m_expectations;
    std::map<std::pair<std::string, std::string>, Finding> m_findings; ///< By id and column.
};

} // namespace

CheckReport checkRecords(const RecordSetPtr& records, const CheckRequest& request, Progress& progress)
{
    return RecordChecker(records, request, progress).run();
}

} // namespace tensorscope
