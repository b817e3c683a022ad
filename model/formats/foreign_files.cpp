#include "model/formats/foreign_files.h"

#include "model/data/text.h"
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

std::optional<Error> explainLfsPointer(const File& file)
{
    if (!file.head().starts_with("version https://git-lfs"))
        return std::nullopt;
    std::uint64_t size = 0;
    const bool hasSize = RE2::PartialMatch(file.head(), R"(\nsize (\d+))", &size);
    return Error(about(file.path()), "is a Git LFS pointer, not the data{}. Run \"git lfs pull\" in its repository.",
                 hasSize ? fmt::format(", which has {} ({})", humanSize(size), counted(size, "byte")) : "");
}

constexpr auto foreignSignatures = std::to_array<Signature>({

    {R"((?i)^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|\?xml))",
     "is an HTML or XML page that was saved in place of a download. Download it again from the direct link, signed in "
     "if need be."},
    {R"(^\x80[\x02-\x05](\x95|[}c(\]]))",
     "is a pickle that torch.save() did not write. Save its arrays as safetensors or .npz."},
    {R"(^PK(\x03\x04|\x05\x06))", "is a zip archive. Unpack it and open what is inside."},
    {R"(^.{257}ustar)", "is a tar archive. Unpack it with \"tar xf\" and open what is inside."},
    {R"(^PAR1)", "is a Parquet file. Open it with pandas, DuckDB or another Parquet reader."},
    {R"(^(\x28\xb5\x2f\xfd|BZh[1-9]|\xfd7zXZ))", "is compressed with zstd, bzip2 or xz. Decompress it first."},
});

} // namespace

std::optional<Error> explainForeignFile(const File& file, const Progress& progress)
{
    if (std::optional<Error> pointer = explainLfsPointer(file))
        return pointer;
    std::string head(file.head());
    if (deflateWrapper(head) == Codec::Gzip) {
        head.resize(512);
        head.resize(ByteStream::open(file, Codec::Gzip, progress)->read(head));
    }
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
            return Error(about(file.path()), "{}", foreignSignatures[i].explanation);
    }
    return std::nullopt;
}

void refuseForeignFile(const File& file, const Progress& progress)
{
    if (const std::optional<Error> explanation = explainForeignFile(file, progress))
        throw Error(*explanation);
}

void refuseLfsPointer(const File& file)
{
    if (const std::optional<Error> explanation = explainLfsPointer(file); explanation && file.size() < KiB)
        throw Error(*explanation);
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

bool looksUnopenable(const Path& path)
{
    static const RE2 pattern(
        R"((?i)\.(parquet|arrow|feather|orc|avro|msgpack|pkl|pickle|joblib|zip|tar|tgz|zst|bz2|xz|mlmodel|)"
        R"(engine|plan|pte|nemo|caffemodel|pdparams|ggml|ort|bin|ckpt|mdb|tar\.gz)$)",
        RE2::Latin1);
    return RE2::PartialMatch(path.filename().native(), pattern);
}

Source unknownFileSource(const Path& path)
{
    const auto opener = [path](const DecodeAs& as, Survey& survey) -> DataSet {
        if (!as.type.empty() && as.type != "bytes")
            return openBareMessage(survey.open(path), as, survey);
        refuseForeignFile(survey.open(path), survey.progress());
        throw Error(about(path, ErrorCode::TypeNeeded),
                    "is not a TFRecord file, a checkpoint or any other format that Tensorscope knows.");
    };
    return {
        .kind = Source::Kind::Records, .name = displayName(path), .paths = {path}, .opener = opener, .needsType = true};
}

} // namespace tensorscope
