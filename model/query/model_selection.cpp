#include "model/query/model_selection.h"

#include "model/formats/recognise.h"
#include "model/query/tensor_selection.h"
#include "model/view/view_fields.h"
#include <absl/container/flat_hash_map.h>

namespace tensorscope {
namespace {

/// Those before the one at these paths, in whichever run below `source` has it.
std::vector<Source> savesBefore(const Source& source, const std::vector<Path>& paths)
{
    const auto isOwn = [&paths](const Source& save) { return withFullPaths(View::of(save)).paths == paths; };
    if (source.kind == Source::Kind::Run) {
        const auto own = std::ranges::find_if(source.children, isOwn);
        return {source.children.begin(), own == source.children.end() ? source.children.begin() : own};
    }
    for (const Source& child : source.children) {
        if (std::vector<Source> earlier = savesBefore(child, paths); !earlier.empty())
            return earlier;
    }
    return {};
}

/// A save lies in the folder of its run, or in a folder of its own in there.
std::vector<Source> earlierSaves(const View& view, const Progress& progress)
{
    Source own = view.findSource(progress);
    if (own.kind == Source::Kind::Run)
        return savesBefore(own,
                           withFullPaths(View::of(*std::ranges::find(own.children, own.newest, &Source::name))).paths);
    const std::vector<Path> paths = withFullPaths(View::of(own)).paths;
    for (const Path& folder : {paths.front().parent_path(), paths.front().parent_path().parent_path()}) {
        const Source around = recognise({folder}, progress);
        if (std::vector<Source> earlier = savesBefore(around, paths);
            !earlier.empty() || around.kind == Source::Kind::Run)
            return earlier;
    }
    return {};
}

} // namespace

std::vector<Family> familiesOfSelection(const TensorSetPtr& stored, const TensorSetInfo& selected, const View& view,
                                        Progress& progress)
{
    const TensorSetPtr whole = selectTensors(stored, partOf(view, {ViewPart::Shaping}), progress);
    absl::flat_hash_map<std::string_view, TensorId> ids;
    for (const TensorId id : selected.allTensors())
        ids.emplace(selected.tensors[id].name, id);
    std::vector<Family> families = findFamilies(whole->info(), progress);
    for (Family& family : families) {
        std::erase_if(family.members,
                      [&](Family::Member member) { return !ids.contains(whole->tensor(member.id).name); });
        for (Family::Member& member : family.members)
            member.id = ids.at(whole->tensor(member.id).name);
    }
    std::erase_if(families, [](const Family& family) { return family.members.size() < 2; });
    return families;
}

TensorSetPtr saveBefore(const View& view, Progress& progress)
{
    for (std::vector<Source> earlier = earlierSaves(view, progress); !earlier.empty(); earlier.pop_back()) {
        try {
            return selectTensors(std::get<TensorSetPtr>(earlier.back().open({}, progress)),
                                 partOf(view, {ViewPart::Shaping}), progress);
        } catch (const Error&) {
            continue; // Checking the run tells why.
        }
    }
    throw Error("There is no earlier save of the same run to measure the change from.");
}

} // namespace tensorscope
