#pragma once

#include "model/data/record_set.h"
#include "model/data/tensor_set.h"
#include "model/io/path.h"
#include "model/io/survey.h"

#include <variant>

namespace tensorscope {

using DataSet = std::variant<IndexedRecordsPtr, TensorSetPtr>;

/// The files that it is read from, which no output may replace.
inline std::vector<Path> inputsOf(const DataSet& data)
{
    return std::visit([](const auto& set) { return set->info().inputs(); }, data);
}

/// How records are to be decoded, where the user knows better than their content tells.
struct DecodeAs {
    std::string type;              ///< Empty, "bytes" or the full name of a message.
    std::vector<Path> definitions; ///< The user's .proto files or descriptor sets.

    bool operator==(const DecodeAs&) const = default;
};

/// Something that has been recognised but not yet opened, or a group of such things.
struct Source {
    enum class Kind : std::uint8_t {
        Records,
        Log, ///< Records too: those of event files.
        Tensors,
        Run,    ///< Its children are saves, oldest first. It opens as the newest.
        Splits, ///< Its children are splits. It opens as all of them.
        Folder, ///< Does not open.
    };

    /// What a folder of several things opens as: the one that stands highest, if there is just one.
    enum class Standing : std::uint8_t {
        Companion,  ///< Saved beside a model, as an optimizer's state is.
        OtherModel, ///< Often a conversion of what it lies beside.
        Main,
    };

    Kind kind = Kind::Folder;
    std::string name;
    /// What names just this to tscope, with `split`.
    std::vector<Path> paths;
    std::string split;
    std::string pick;        ///< Set where `paths` hold other kinds of thing too: see pickWordFor().
    bool needsSplit = false; ///< Whether `paths` hold other splits too.
    /// Each call sees the files as they are by then.
    std::function<DataSet(const DecodeAs&, Survey&)> opener;
    std::vector<std::string> warnings; ///< Of what lies around it.
    bool isInSubfolder = false;        ///< Of the folder that it is a child of.
    bool isAbsent = false;             ///< Listed, though it will not open, as a split without files is.
    bool needsType = false;            ///< Whether it opens only as a message of a type that the user names.
    Standing standing = Standing::Main;
    bool mayBeSave = false; ///< Whether it makes a run with others that are numbered like it.
    /// For a save, what its name says that its step or epoch is.
    std::optional<std::int64_t> number;
    std::vector<Source> children;
    /// Set on the outermost source: files in its folders that look like data or models, and that we do not read.
    std::vector<Source> unopenable;
    /// Set where the files may be pooled with others of the same kind.
    std::vector<Path> files;
    /// For a run, the name of the save that it opens as, and the event files beside it.
    std::string newest;
    std::shared_ptr<const Source> log;
    /// Set on the outermost source: what its folders held when it was recognised.
    std::shared_ptr<const Listings> listings;

    DataSet open(const DecodeAs& as, const Progress& progress) const
    {
        Survey survey(progress);
        return opener(as, survey);
    }
};

inline std::string_view pickWordFor(Source::Kind kind)
{
    if (kind == Source::Kind::Run || kind == Source::Kind::Tensors)
        return "checkpoints";
    return kind == Source::Kind::Log ? "log" : "records";
}

/// A source whose content needs no choice of decoding.
template <typename Open>
Source simpleSource(Source::Kind kind, const Path& path, Open open)
{
    const auto opener = [path, open](const DecodeAs& as, Survey& survey) {
        DataSet data = open(path, survey);
        if (!as.type.empty())
            throw Error(about(path), "has types of its own, and cannot be decoded as {}.", as.type);
        return data;
    };
    return {.kind = kind, .name = displayName(path), .paths = {path}, .opener = opener};
}

/// How a format recognises its own. Each function may be left out.
struct Recogniser {
    /// A path that is this format as a whole: a file, a folder or a prefix.
    std::optional<Source> (*whole)(const Path&, Survey&) = nullptr;
    /// The things among a folder's files. It removes the files that it accounts for.
    std::vector<Source> (*among)(const Path& folder, std::vector<Path>& files, Survey&) = nullptr;
};

} // namespace tensorscope
