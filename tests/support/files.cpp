#include "tests/support/files.h"

#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/export/writers.h"
#include "model/formats/framing/frame.h"
#include "model/formats/recognise.h"
#include "proto/example.pb.h"

#include <QCoreApplication>

#include <absl/strings/str_split.h>
#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>

#include <cstdlib>
#include <fstream>

namespace tensorscope::test {

Path projectFile(const std::string& name)
{
    return Path(TENSORSCOPE_ROOT) / name;
}

Path fixture(const std::string& name)
{
    return projectFile("tests/fixtures/data") / name;
}

Path sample(const std::string& name)
{
    return projectFile("resources/samples") / name;
}

Path Scratch::write(const std::string& name, std::string_view bytes) const
{
    std::filesystem::create_directories((*this / name).parent_path());
    std::ofstream(*this / name, std::ios::binary).write(bytes.data(), std::ssize(bytes));
    return *this / name;
}

Path Scratch::copyFixture(const std::string& stem) const
{
    for (const auto& entry : std::filesystem::directory_iterator(fixture(""))) {
        if (const std::string name = entry.path().filename(); name == stem || name.starts_with(stem + "."))
            std::filesystem::copy(entry.path(), *this / name,
                                  std::filesystem::copy_options::recursive |
                                      std::filesystem::copy_options::overwrite_existing);
    }
    return *this / stem;
}

std::vector<std::string> Scratch::names() const
{
    std::vector<std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path()))
        all.push_back(entry.path().lexically_relative(path()));
    std::ranges::sort(all);
    return all;
}

std::string contentOf(const Path& path)
{
    return File(path, Progress()).readAll(Progress()).toString();
}

void flipBit(const Path& path, std::size_t offset, int bit)
{
    std::string bytes = contentOf(path);
    bytes.at(offset) = static_cast<char>(bytes.at(offset) ^ (1 << bit));
    std::ofstream(path, std::ios::binary) << bytes;
}

std::string example(const std::map<std::string, FeatureValues>& features)
{
    tensorflow::Example message;
    for (const auto& [name, values] : features) {
        tensorflow::Feature& feature = (*message.mutable_features()->mutable_feature())[name];
        if (const auto* integers = std::get_if<Integers>(&values))
            feature.mutable_int64_list()->mutable_value()->Assign(integers->begin(), integers->end());
        else if (const auto* floats = std::get_if<Floats>(&values))
            feature.mutable_float_list()->mutable_value()->Assign(floats->begin(), floats->end());
        else
            feature.mutable_bytes_list()->mutable_value()->Assign(std::get<Strings>(values).begin(),
                                                                  std::get<Strings>(values).end());
    }
    return message.SerializeAsString();
}

std::string framed(const std::vector<std::string>& payloads)
{
    Buffer bytes;
    for (const std::string& payload : payloads)
        appendFrame(bytes, payload);
    return bytes.toString();
}

std::string compressed(std::string_view bytes, Codec codec)
{
    std::string all;
    for (; codec == Codec::Snappy && !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), 64 * KiB))) {
        std::string block;
        snappy::Compress(bytes.data(), std::min(bytes.size(), 64 * KiB), &block);
        all += std::string(bytesOf(__builtin_bswap32(static_cast<std::uint32_t>(block.size())))) + block;
    }
    if (codec == Codec::None || codec == Codec::Snappy)
        return all + std::string(bytes);
    z_stream stream = {};
    deflateInit2(&stream, 1, Z_DEFLATED, codec == Codec::Gzip ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
    all.resize(deflateBound(&stream, bytes.size()));
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(all.data());
    stream.avail_out = static_cast<uInt>(all.size());
    deflate(&stream, Z_FINISH);
    all.resize(stream.total_out);
    deflateEnd(&stream);
    return all;
}

DataSet openPath(const Path& path, const DecodeAs& as, const std::string& split)
{
    return chooseOne(recognise({path.string()}, Progress()), split).open(as, Progress());
}

IndexedRecordsPtr openRecords(const Path& path, const DecodeAs& as, const std::string& split)
{
    return std::get<IndexedRecordsPtr>(openPath(path, as, split));
}

TensorSetPtr openTensors(const Path& path)
{
    return std::get<TensorSetPtr>(openPath(path));
}

TensorSetPtr oneTensor(DType dtype, const Shape& shape, std::string_view items)
{
    Buffer bytes;
    bytes.append(items);
    return tensorsInMemory({{"t", Array::owning(dtype, shape, std::move(bytes))}});
}

std::vector<RecordNumber> numbersOf(const RecordSet& records)
{
    std::vector<RecordNumber> numbers;
    const auto work = [&numbers](const Batch& batch) {
        return [&numbers, origins = batch.records] {
            std::ranges::transform(origins, std::back_inserter(numbers), &RecordOrigin::number);
            return true;
        };
    };
    Progress progress;
    records.scan({.columns = ColumnChoice::only({}), .order = ScanOrder::Shown}, work, progress);
    return numbers;
}

std::vector<std::string> linesOf(const RecordSet& records)
{
    StringSink sink;
    Progress progress;
    writeRecordLines(records, sink, progress);
    return absl::StrSplit(sink.text(), '\n', absl::SkipEmpty());
}

std::string valuesText(const TensorSet& tensors, const std::string& name)
{
    const std::optional<TensorId> id = tensors.info().find(name);
    if (!id)
        return "no such tensor";
    Progress progress;
    if (const std::optional<Problem> problem = tensors.verify(*id, progress))
        return problem->message;
    Buffer text;
    notation::appendArray(text, tensors.read(*id, wholeBox(tensors.tensor(*id).shape), Progress()));
    return text.toString();
}

std::string errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

Outcome shell(const std::string& command, const Path& folder)
{
    const Scratch scratch;
    const auto word = [](const Path& path) { return shellQuoted(path.string()); };
    const std::string line =
        fmt::format("cd {} && PATH={}:$PATH bash -o pipefail {} </dev/null >{} 2>{}", word(folder),
                    word(QCoreApplication::applicationDirPath().toStdString()), word(scratch.write("script", command)),
                    word(scratch / "output"), word(scratch / "messages"));
    // Not QProcess, whose bare clone() ThreadSanitizer cannot follow.
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contentOf(scratch / "output"),
            contentOf(scratch / "messages")};
}

std::string Chance::bytes(std::size_t count)
{
    std::string all(count, '\0');
    std::ranges::generate(all, [this] { return static_cast<char>(bits()); });
    return all;
}

} // namespace tensorscope::test
