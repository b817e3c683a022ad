#include "model/data/tensor_set.h"

#include "model/data/text.h"

#include <numeric>

namespace tensorscope {
namespace {

class MemoryTensorSet final : public TensorSet {
public:
    explicit MemoryTensorSet(const std::vector<std::pair<std::string, Array>>& arrays)
    {
        for (const auto& [name, array] : arrays) {
            m_info.tensors.push_back({name, array.dtype(), array.layout.shape, array.values.bytes().size()});
            m_arrays.push_back(array);
        }
    }

    const TensorSetInfo& info() const override { return m_info; }
    Array read(TensorId id, const Box& box, const Progress& /*progress*/) const override
    {
        return cutBox(m_arrays[id], box);
    }
    std::optional<Problem> verify(TensorId /*id*/, Progress& /*progress*/) const override { return std::nullopt; }

private:
    TensorSetInfo m_info;
    std::vector<Array> m_arrays;
};

} // namespace

std::string_view roleName(Role role)
{
    switch (role) {
    case Role::OptimizerState: return "optimizer";
    case Role::Bookkeeping: return "bookkeeping";
    case Role::Copy: return "copy";
    case Role::Weight: break;
    }
    return "weight";
}

std::string TensorInfo::typeText() const
{
    if (storedType.empty())
        return dtypeName(dtype);
    return unsupported.empty() ? fmt::format("{} ({})", dtypeName(dtype), storedType) : storedType;
}

std::vector<Path> TensorSetInfo::inputs() const
{
    std::vector<Path> paths = otherInputs;
    for (const File& file : files)
        paths.push_back(file.path());
    return paths;
}

std::optional<TensorId> TensorSetInfo::find(std::string_view name) const
{
    auto found = std::ranges::find(tensors, name, &TensorInfo::name);
    if (found == tensors.end())
        found = std::ranges::find(tensors, name, &TensorInfo::label);
    return found == tensors.end() ? std::nullopt : std::optional<TensorId>(found - tensors.begin());
}

std::vector<TensorId> TensorSetInfo::allTensors() const
{
    std::vector<TensorId> ids(tensors.size());
    std::iota(ids.begin(), ids.end(), TensorId{0});
    return ids;
}

TensorSetPtr tensorsInMemory(const std::vector<std::pair<std::string, Array>>& arrays)
{
    return std::make_shared<MemoryTensorSet>(arrays);
}

std::vector<Problem> evidentProblems(const TensorSet& tensors)
{
    std::map<Path, std::pair<Problem, std::uint64_t>> byFile;
    std::vector<Problem> problems = tensors.info().problems;
    for (const TensorId id : tensors.info().allTensors()) {
        const std::optional<Problem> problem = tensors.evidentProblem(id);
        if (problem && problem->tensor)
            ++byFile.try_emplace(problem->file, *problem, 0).first->second.second;
    }
    for (const auto& [file, first] : byFile) {
        const auto& [problem, count] = first;
        problems.push_back(problem);
        if (count > 1)
            problems.back().message += fmt::format(" ({} of this file {} lost too)", counted(count - 1, "more tensor"),
                                                   count == 2 ? "is" : "are");
    }
    return problems;
}

std::vector<Problem> problemsOfSet(const TensorSet& tensors, Progress& progress)
{
    std::vector<Problem> problems = tensors.info().problems;
    std::ranges::move(tensors.verifyFiles(progress), std::back_inserter(problems));
    return problems;
}

} // namespace tensorscope
