#include "model/formats/foreign_files.h"

#include "model/formats/messages/message_records.h"
#include "model/io/deflate.h"

#include <re2/re2.h>

#include <deque>

namespace tensorscope {
namespace {

struct Signature {
    const char* pattern; ///< Matched against the first bytes.
    std::string_view explanation;
};

constexpr Signature lfsPointer = {"^version https://git-lfs",
                                  "is a Git LFS pointer, not the data. Run \"git lfs pull\" in its repository."};

constexpr auto foreignSignatures = std::to_array<Signature>({
    lfsPointer,
    {R"((?i)^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|\?xml))",
     "is an HTML or XML page that was saved in place of a download. Download it again from the direct link, signed in "
     "if need be."},
    {R"(^PK\x03\x04.{26}[^\x00]{0,200}data\.pkl|^\x80[\x02-\x05](\x8a\x0a\x6c\xfc\x9c\x46|\x95|[}c(]))",
     "is a PyTorch or pickle file, which cannot be read without running code. Save it as safetensors first."},
    {R"(^PK(\x03\x04|\x05\x06))", "is a zip archive. Unpack it and open what is inside."},
    {R"(^.{257}ustar)", "is a tar archive. Unpack it with \"tar xf\" and open what is inside."},
    {R"(^\x89HDF\r\n)",
     "is an HDF5 file, such as Keras's .h5 weights. Load it in Keras and save it with tf.train.Checkpoint, or use an "
     "HDF5 viewer."},
    {R"(^PAR1)", "is a Parquet file. Open it with pandas, DuckDB or another Parquet reader."},
    {R"(^(\x28\xb5\x2f\xfd|BZh[1-9]|\xfd7zXZ))", "is compressed with zstd, bzip2 or xz. Decompress it first."},
    {R"(^\x0a[\x80-\xff]{0,4}[\x00-\x7f]\x0a[\x01-\x7f][[:graph:]]+\x12[\x01-\x7f](Placeholder|Const|VariableV2|NoOp))",
     "is a frozen graph, not a checkpoint. Open the checkpoint or SavedModel that it was made from, or read its nodes "
     "with --as tensorflow.GraphDef."},
});

} // namespace

std::optional<std::string> explainForeignFile(const File& file)
{
    std::string head(512, '\0');
    const Codec codec = deflateWrapper(file.read(0, 3).view()) == Codec::Gzip ? Codec::Gzip : Codec::None;
    head.resize(ByteStream::open(file, codec)->read(head));
    static const auto patterns = [] {
        RE2::Options options(RE2::Latin1);
        options.set_dot_nl(true);
        std::deque<RE2> compiled;
        for (const Signature& signature : foreignSignatures)
            compiled.emplace_back(signature.pattern, options);
        return compiled;
    }();
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        if (RE2::PartialMatch(head, patterns[i]))
            return std::string(foreignSignatures[i].explanation);
    }
    return std::nullopt;
}

void refuseLfsPointer(const File& file)
{
    if (file.size() < KiB && explainForeignFile(file) == lfsPointer.explanation)
        throw Error("{}: {}", file.path().string(), lfsPointer.explanation);
}

std::optional<std::string> explainAddress(std::string_view path)
{
    std::string scheme;
    if (!RE2::PartialMatch(path, "^([a-z][a-z0-9]+)://", &scheme))
        return std::nullopt;
    const std::string_view tool = scheme == "gs"   ? " with \"gcloud storage cp\" or mount the bucket with gcsfuse"
                                  : scheme == "s3" ? " with \"aws s3 cp\" or mount the bucket"
                                                   : "";
    return fmt::format("is a remote address, and Tensorscope reads local files only. Download it{}.", tool);
}

bool isCompanionFile(const Path& path)
{
    static const RE2 pattern(R"((?i)^[._]|^(readme|license|checkpoint$)|\.tempstate\d+$|)"
                             R"(\.(crc|md5|sha\d*|json|txt|md|pbtxt|pb|meta|idx|index|ya?ml|csv|log|py|lockfile)$)");
    return RE2::PartialMatch(path.filename().native(), pattern);
}

Source unknownFileSource(const Path& path)
{
    const File file(path);
    const auto open = [file](const DecodeAs& as) -> DataSet {
        if (!as.type.empty() && as.type != "bytes")
            return openBareMessage(file, as);
        throw Error("{}: {}", file.path().string(),
                    explainForeignFile(file).value_or(
                        "is not a TFRecord file, a checkpoint or any other format that "
                        "Tensorscope knows. If it is one protobuf message, name its type with --as TYPE."));
    };
    return {.kind = Source::Kind::Records, .name = displayName(path), .paths = {path}, .open = open, .needsType = true};
}

} // namespace tensorscope
