// Puts each input in the place of one file, or of one piece of text, and then uses the data as a user would.
// tests/fuzz/run names the place through the environment.
#include "model/analysis/checks/record_checks.h"
#include "model/analysis/content/token_text.h"
#include "model/analysis/records/record_statistics.h"
#include "model/export/export_preview.h"
#include "model/formats/id_names/id_names.h"
#include "model/io/wire.h"
#include "model/query/filter/filter.h"
#include "model/query/tensor_selection.h"
#include "tests/support/files.h"

#include <absl/strings/str_split.h>

#include "model/analysis/tensors/tensor_statistics.h"
#include "model/data/tensor_pass.h"
#include "model/io/checksum.h"
#include "model/io/module.h"
#include "model/view/view_file.h"
#include "modules/codecs/codecs.h"
#include <fstream>

using namespace tensorscope;

namespace {

std::string setting(const char* name)
{
    return qEnvironmentVariable(name).toStdString();
}

/// Mends the checksum of a table's first block, which would otherwise turn nearly every input away.
std::string withBlockChecksum(std::string table)
{
    constexpr std::size_t footerSize = 48;
    std::string_view footer = std::string_view(table).substr(table.size() - std::min(table.size(), footerSize));
    const std::uint64_t blockEnd = wire::takeVarint(footer).value_or(0);
    if (blockEnd > 4 && blockEnd < table.size()) {
        const std::string frame = test::framed({table.substr(0, blockEnd - 4)});
        table.replace(blockEnd - 4, 4, frame, frame.size() - 4);
    }
    return table;
}

void useRecords(const IndexedRecordsPtr& records)
{
    Progress progress;
    records->buildIndex(progress);
    test::linesOf(*records);
    statisticsJson(summariseRecords(*records, {}, progress));
    checkRecords(records, {}, progress);
    recordsForClipboard(*records, progress);
}

void useTensors(const TensorSet& tensors)
{
    Progress progress;
    std::uint64_t items = 0;
    for (const TensorId id : tensors.info().allTensors()) {
        const TensorInfo& tensor = tensors.tensor(id);
        tensors.details(id);
        if (tensor.items() >= 10'000 || items >= 100'000)
            continue;
        items += tensor.items() + 100;
        if (!summariseTensor(tensors, id, {.hasDistribution = false}, progress).problem)
            test::errorOf([&] { tensors.read(id, wholeBox(tensor.shape), progress); });
        if (tensor.items() < 100)
            test::errorOf([&] { test::valuesText(tensors, tensor.name); });
    }
    problemsOfSet(tensors, progress);
    if (tensors.info().readGraph)
        tensors.info().readGraph(progress);
}

/// Mends the length and the checksum of each of OCDBT's nodes, going by the length that it states if that is possible.
std::string withNodeChecksums(std::string file)
{
    for (std::size_t at = file.find("\x0c\xdb"); at != std::string::npos && at + 18 <= file.size();
         at = file.find("\x0c\xdb", at + 1)) {
        const std::uint64_t size = std::clamp<std::uint64_t>(load<std::uint64_t>(&file[at + 4]), 18, file.size() - at);
        file.replace(at + 4, 8, bytesOf(size));
        file.replace(at + size - 4, 4, bytesOf(crc32c(file.substr(at, size - 4))));
    }
    return file;
}

/// A Riegeli file with true hashes. Each chunk is given as its type, its number of records and its data.
std::string inRiegeliChunks(const std::string& input)
{
    const auto hashed = [](const std::string& bytes) {
        const auto key = load<std::array<std::uint64_t, 4>>("Riegeli/records\nRiegeli/records\n");
        return std::string(bytesOf(moduleTable<Codecs>().highwayHash(key, bytes)));
    };
    const auto number = [](std::uint64_t value) { return std::string(bytesOf(value)); };
    const auto chunk = [&](std::string typeAndCount, const std::string& data) {
        typeAndCount.resize(8);
        const std::string header = number(data.size()) + hashed(data) + typeAndCount + number(data.empty() ? 0 : MiB);
        return hashed(header) + header + data;
    };
    std::string file = hashed(number(0) + number(64)) + number(0) + number(64) + chunk("s", "");
    for (const std::string& part : test::Strings(absl::StrSplit(input, "<frame>")))
        file += chunk(part.substr(0, 2), part.substr(std::min<std::size_t>(2, part.size())));
    return file;
}

/// The content of the file: the input under true checksums, where the form has any.
std::string contentFor(const std::string& form, const std::string& input)
{
    if (form == "frames")
        return test::framed(absl::StrSplit(input, "<frame>"));
    if (form == "ocdbt")
        return withNodeChecksums(input);
    if (form == "riegeli")
        return inRiegeliChunks(input);
    return form == "table" ? withBlockChecksum(input) : input;
}

void use(const std::string& input)
{
    static const std::string form = setting("FUZZ_FORM");
    static const Path file = setting("FUZZ_FILE");
    static const Path opened = setting("FUZZ_OPEN");
    Progress progress;
    std::ofstream(file, std::ios::binary) << contentFor(form, input);

    if (form == "filter") {
        static const IndexedRecordsPtr records = test::openRecords(opened);
        test::linesOf(*filterRecords(records, Filter(input)));
    } else if (form == "slice") {
        static const TensorSetPtr tensors = test::openTensors(opened);
        useTensors(*selectTensors(tensors, {.patterns = {"grid"}, .slice = input}, progress));
    } else if (form == "names") {
        const test::Integers ids = {0, 1, 7, -1};
        tokenText(valuesOf<std::int64_t>(DType::Int64, ids), *readIdNames(file, IdNames::Use::Vocabulary, progress));
    } else if (form == "parser") {
        const auto schema = std::make_shared<ParserSchema>(ParserSchema::read(file, progress));
        checkRecords(test::openRecords(opened), {.schema = schema}, progress);
    } else if (form == "view") {
        viewText(readView(file, progress), std::nullopt);
    } else if (form == "proto") {
        useRecords(test::openRecords(opened, {"M", {file}}));
    } else if (const DataSet data = test::openPath(opened);
               const auto* records = std::get_if<IndexedRecordsPtr>(&data)) {
        useRecords(*records);
    } else {
        useTensors(*std::get<TensorSetPtr>(data));
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    test::errorOf([&] { use({data, size}); }); // An Error is the right answer to bad input. Nothing else may escape.
    return 0;
}
