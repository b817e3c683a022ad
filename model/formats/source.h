#pragma once

#include "model/data/record_set.h"
#include "model/data/tensor_set.h"
#include "model/io/folder.h"

#include <variant>

namespace tensorscope {

using DataSet = std::variant<RecordSetPtr, TensorSetPtr>;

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

    Kind kind = Kind::Folder;
    std::string name;
    /// What names just this to tscope, with `split`.
    std::vector<Path> paths;
    std::string split;
    bool needsSplit = false; ///< Whether `paths` hold other splits too.
    std::function<DataSet(const DecodeAs&)> open;
    bool needsType = false; ///< Whether it opens only as a message of a type that the user names.
    std::vector<Source> children;
    /// Set where the files may be pooled with others of the same kind.
    std::vector<Path> files;
    /// For a run, the name of the save that it opens as, and the event files beside it.
    std::string newest;
    std::shared_ptr<const Source> log;
};

/// A source whose content needs no choice of decoding.
template <typename Open>
Source simpleSource(Source::Kind kind, const Path& path, Open open)
{
    return {.kind = kind, .name = displayName(path), .paths = {path}, .open = [path, open](const DecodeAs&) {
                return DataSet(open(path));
            }};
}

/// How a format recognises its own. Each function may be left out.
struct Recogniser {
    /// A path that is this format as a whole: a file, a folder or a prefix.
    std::optional<Source> (*whole)(const Path&) = nullptr;
    /// The things among a folder's files. It removes the files that it accounts for.
    std::vector<Source> (*among)(const Path& folder, std::vector<Path>& files) = nullptr;
};

} // namespace tensorscope
