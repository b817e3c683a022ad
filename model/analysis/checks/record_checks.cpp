#include "model/analysis/checks/record_checks.h"

#include "model/analysis/checks/duplicates.h"
#include "model/analysis/checks/filter_text.h"
#include "model/analysis/checks/picture_rules.h"
#include "model/analysis/checks/value_rules.h"
#include "model/analysis/records/decoding.h"
#include "model/analysis/records/decoding_guesses.h"
#include "model/analysis/records/per_column.h"
#include "model/formats/content/content_kind.h"
#include "model/formats/framing/payload_decoder.h"

#include "model/analysis/checks/step_rules.h"
#include "model/analysis/checks/stray_values.h"
#include "model/data/numbers.h"
#include <fmt/ranges.h>

namespace tensorscope {
namespace {

using Severity = Finding::Severity;

/// "Just a few" records: at most one in twenty, or a single one in ten.
bool isFew(std::uint64_t part, std::uint64_t whole)
{
    return part > 0 && part * (part == 1 ? 10 : 20) <= whole;
}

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
        m_pictures.withdrawFalseAlarms(m_findings);
        if (report.isProvisional)
            return checkRecords(m_stored, m_request, m_progress);
        m_count = report.intact;
        withdrawSeparateSequences(info(), m_count, m_findings);
        checkBoxes();
        checkAgainstTheRest();
        if (const ParserSchema* schema = m_request.schema.get())
            apply(m_request.asStored ? *m_request.asStored : *m_stored, ColumnChoice::all(),
                  [schema](const Batch& batch, Objections& objections) {
                      objectToSchemaViolations(*schema, batch, objections);
                  });
        addDuplicates();
        return {
            .findings = finished(), .problems = report.problems, .checked = info().selectedBy, .checkedCount = m_count};
    }

private:
    const RecordSetInfo& info() const { return m_records->info(); }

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

    std::optional<BoxColumns> findBoxes()
    {
        std::vector<std::string> names;
        for (const ColumnKey& key : m_profiles.keys(ColumnOrder({})))
            names.push_back(key.name);
        const std::optional<BoxColumns> boxes =
            findBoxColumns(names, info().hints, m_request.boxes, m_request.boxClasses);
        const auto isChecked = [this](const std::string& name) {
            return !info().hasChosenColumns || std::ranges::count(info().columnOrder, name) > 0;
        };
        if (!boxes || !std::ranges::all_of(boxes->coordinates, isChecked))
            return std::nullopt;
        return settleBoxes(*boxes, *m_records, m_progress);
    }

    void checkBoxes()
    {
        m_boxes = findBoxes();
        if (m_boxes)
            apply(*m_records, ColumnChoice::all(),
                  [this](const Batch& batch, Objections& objections) { objectToBoxes(*m_boxes, batch, objections); });
    }

    ScanReport checkEachRecord()
    {
        return apply(*m_records, ColumnChoice::all(), [this](const Batch& batch, Objections& objections) {
            m_profiles.add(batch, [](const Column& column, ColumnProfile& profile) { profile.add(column); });
            if (info().stepColumn.empty()) // A loss starts far from where it stays.
                m_spreads.add(
                    batch, [&batch](const Column& column, ValueSpread& spread) { spread.add(column, batch.records); });
            objectToNonFinite(info(), batch, objections);
            m_pictures.check(info().hints, batch, objections);
            objectToUnevenSteps(info(), batch, objections);
            objectToUnknownIds(info().hints, batch, objections);
            m_duplicates.add(batch);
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

    void expectNoStrays(const ColumnProfile& profile)
    {
        const ColumnKey& key = profile.key;
        if (profile.lengths.min != 1 || profile.lengths.max != 1 || labelsOf(info().hints, key.name))
            return;
        for (StrayValues& strays : m_spreads.take(key).strays(key)) {
            expect(key.name, strays.id, Severity::Warning, std::move(strays.message), std::move(strays.where),
                   [dtype = key.dtype, includes = std::move(strays.includes)](const auto& cell) {
                       return cell && cell->dtype() == dtype &&
                              includes(static_cast<double>(numberAt(cell->values, 0)));
                   });
        }
    }

    void expectOf(const std::string& name, const std::vector<ColumnProfile>& types, bool mayVary)
    {
        const ColumnProfile& profile = *std::ranges::max_element(types, {}, &ColumnProfile::weight);
        const DType dtype = profile.key.dtype;
        const std::string quoted = filterName(name);
        if (name == undecodedColumn && !profile.isFlat && !profile.isRagged && info().payload != "bytes") {
            return expect(name, "undecodable", Severity::Error, "a payload that is no " + info().payload, "",
                          [](const auto& cell) { return cell && cell->layout.shape.empty(); });
        }
        std::uint64_t present = 0;
        for (const ColumnProfile& type : types)
            present += type.key.dtype != DType::Untyped ? type.present : 0;
        if (present > profile.present) {
            expect(
                name, "mixed-types", Severity::Error,
                fmt::format("another type than the {} of the others", dtypeName(dtype)),
                fmt::format(R"(not missing({0}) and not dtype({0}) in ("{1}", "untyped"))", quoted, dtypeName(dtype)),
                [dtype](const auto& cell) {
                    return cell && cell->dtype() != dtype && cell->dtype() != DType::Untyped;
                });
        }
        if (m_pictures.hasOtherBytes(name)) {
            const auto isOther = [mayBeEmpty = m_pictures.mayBeEmpty(name)](std::string_view bytes) {
                return mediaContent(bytes).kind != Content::Kind::Picture && !(mayBeEmpty && bytes.empty());
            };
            expect(name, "image-undecodable", Severity::Error,
                   "a picture that does not decode (it is in no picture format)", "", [isOther](const auto& cell) {
                       return cell && cell->dtype() == DType::String &&
                              std::ranges::any_of(cell->values.strings(), isOther);
                   });
        }
        if (mayVary || !info().stepColumn.empty() || info().messageJson)
            return;
        if (isFew(m_count - std::min(m_count, present), m_count)) {
            expect(name, "missing", Severity::Warning, "no value, unlike the others",
                   fmt::format(R"(missing({0}) or dtype({0}) == "untyped")", quoted),
                   [](const auto& cell) { return !cell || cell->dtype() == DType::Untyped; });
        }
        expectNoStrays(profile);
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
        std::map<std::string, std::vector<ColumnProfile>> byName;
        m_profiles.forEach(ColumnOrder({}), [&](const ColumnKey& key, const ColumnProfile& profile) {
            byName[key.name].push_back(profile);
        });
        // Pictures have any number of objects, none included.
        const std::string labels = m_boxes ? m_boxes->labels : "";
        const std::string objects = labels.substr(0, std::min(labels.find("class/"), labels.rfind('/') + 1));
        const std::vector<std::string> ofBoxes = m_boxes ? m_boxes->coordinates : std::vector<std::string>();
        for (const auto& [name, types] : byName)
            expectOf(name, types,
                     (!objects.empty() && name.starts_with(objects)) || std::ranges::count(ofBoxes, name) > 0);
        if (m_expectations.empty())
            return;

        std::vector<std::string> names;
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

    void addDuplicates()
    {
        const DuplicateFinder::Result found = m_duplicates.finish();
        if (found.copies.empty() || info().messageJson) // Logs repeat themselves.
            return;
        Finding finding{.id = std::string(CheckId("duplicate").name), .records = found.copies};
        finding.message = fmt::format("the same values as an earlier record (record {} repeats {})", found.firstCopy,
                                      found.itsOriginal);
        m_findings[{finding.id, {}}] = finding;
    }

    /// It names what was checked, so that it selects the same whatever other options come with it.
    std::string findingCall(const Finding& finding, bool isInSeveralColumns) const
    {
        std::vector<std::string> arguments = {filterString(finding.id)};
        if (finding.id == "duplicate" && info().hasChosenColumns)
            std::ranges::transform(info().columnOrder, std::back_inserter(arguments), filterString);
        else if (finding.id != "duplicate" && (isInSeveralColumns || info().hasChosenColumns))
            arguments.push_back(filterString(finding.column));
        if (!info().selectedBy.empty())
            arguments.push_back(info().selectedBy);
        return fmt::format("finding({})", fmt::join(arguments, ", "));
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
            // A filter sees neither the tensors that were found inside bytes nor the lists that a parser would get.
            const bool isDecoded = finding.id.starts_with("schema")
                                       ? m_request.asStored != nullptr
                                       : std::ranges::count(m_decodings, finding.column, &Decoding::column) > 0;
            if (finding.id == "schema-missing" && finding.count == m_count)
                finding.where = "true"; // A filter may not name a column that no record has.
            finding.where = finding.where.empty() || isDecoded ? findingCall(finding, uses[finding.id] > 1)
                                                               : bothFilters(info().selectedBy, finding.where);
        }
        sortFindings(findings);
        return findings;
    }

    const RecordSetPtr& m_stored;
    const CheckRequest& m_request;
    Progress& m_progress;
    std::vector<Decoding> m_decodings;
    RecordSetPtr m_records;

    PerColumn<ColumnProfile> m_profiles{[](const ColumnKey& key) { return ColumnProfile{key}; }};
    PerColumn<ValueSpread> m_spreads{[](const ColumnKey&) { return ValueSpread(); }};
    PictureRules m_pictures;
    DuplicateFinder m_duplicates;
    std::optional<BoxColumns> m_boxes;
    std::uint64_t m_count = 0;
    std::vector<Expectation> m_expectations;
    FindingsByKey m_findings;
};

} // namespace

CheckReport checkRecords(const RecordSetPtr& records, const CheckRequest& request, Progress& progress)
{
    return RecordChecker(records, request, progress).run();
}

} // namespace tensorscope
