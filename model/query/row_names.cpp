#include "model/query/row_names.h"

#include "model/analysis/tensors/purpose.h"
#include "model/formats/id_names/id_names.h"
#include "model/formats/id_names/nearby_vocabularies.h"

namespace tensorscope {
namespace {

/// An embedding may be padded a little past its vocabulary.
bool fitsRows(const IdNames& names, std::int64_t rows)
{
    const std::int64_t size = names.names.empty() ? 0 : names.names.rbegin()->first + 1;
    return size <= rows && size * 100 >= rows * 95;
}

RowNames namesBeside(const Path& model, std::int64_t rows, const Progress& progress)
{
    const Path folder = Survey(progress).isFolder(model) ? model : folderOf(model);
    for (const auto& [path, names] : vocabulariesIn(folder, progress)) {
        if (fitsRows(*names, rows))
            return {names, path};
    }
    return {};
}

} // namespace

std::optional<std::int64_t> RowNames::rowOf(const std::string& token) const
{
    if (!names)
        return std::nullopt;
    for (const std::string& spelling : {token, "▁" + token, "Ġ" + token, token + "</w>"}) {
        const auto found =
            std::ranges::find_if(names->names, [&spelling](const auto& entry) { return entry.second == spelling; });
        if (found != names->names.end())
            return found->first;
    }
    return std::nullopt;
}

RowNames rowNamesOf(const TensorSetInfo& tensors, TensorId id, const View& view, const Progress& progress)
{
    const TensorInfo& tensor = tensors.tensors[id];
    for (const NameFile& file : view.vocabularies) {
        if (file.column == tensor.name || file.column == tensor.label())
            return {readIdNames(file.path, IdNames::Use::Vocabulary, progress), file.path};
    }
    return isEmbedding(tensor) ? namesBeside(tensors.path, tensor.shape.front(), progress) : RowNames();
}

} // namespace tensorscope
