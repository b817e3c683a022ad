#include "model/formats/stored/assembled_tensors.h"

#include "model/data/text.h"

namespace tensorscope {

AssembledTensors::AssembledTensors(std::string format, Path path, KernelOrder kernelOrder)
{
    m_info = {.format = std::move(format),
              .path = path,
              .otherInputs = {path},
              .hasChecksums = false,
              .kernelOrder = kernelOrder};
}

TensorId AssembledTensors::add(TensorInfo tensor, ValueSourcePtr values)
{
    tensor.dtype = values->dtype;
    tensor.shape = values->shape;
    addUnique(std::move(tensor), {.values = std::move(values)});
    return m_info.tensors.size() - 1;
}

void AssembledTensors::addUnsupported(TensorInfo tensor, std::string reason)
{
    tensor.dtype = DType::Untyped;
    tensor.unsupported = std::move(reason);
    addUnique(std::move(tensor), {});
}

void AssembledTensors::addDefective(TensorInfo tensor, std::string defect, const Path& file)
{
    addUnique(std::move(tensor), {.defect = std::move(defect), .defectiveFile = std::make_shared<Path>(file)});
}

void AssembledTensors::addLost(const std::string& name, std::size_t problem)
{
    addUnique({.name = name, .shape = {0}}, {.lostTo = problem});
}

void AssembledTensors::addUnique(TensorInfo tensor, Storage stored)
{
    const std::string wanted = tensor.name;
    while (!m_names.try_emplace(tensor.name, 1).second)
        tensor.name = fmt::format("{}#{}", wanted, ++m_names[wanted]);
    StoredTensorSet::add(std::move(tensor), std::move(stored));
}

void AssembledTensors::addCheckedWhole(StoredBytesPtr bytes, std::string what)
{
    m_checkedWhole.emplace_back(std::move(bytes), std::move(what));
}

void AssembledTensors::dropClashingNames()
{
    absl::flat_hash_map<std::string, int> uses;
    for (const TensorInfo& tensor : m_info.tensors)
        ++uses[tensor.readableName];
    for (TensorInfo& tensor : m_info.tensors) {
        if (uses[tensor.readableName] > 1 || has(tensor.readableName))
            tensor.readableName.clear();
    }
}

std::vector<Problem> AssembledTensors::verifyFiles(Progress& progress) const
{
    std::vector<Problem> problems;
    for (const auto& [bytes, what] : m_checkedWhole) {
        try {
            bytes->check(progress);
        } catch (const Damage&) {
            problems.push_back(
                {.file = bytes->file().path(),
                 .message = fmt::format("{} does not match its checksum, so any of its tensors may be wrong",
                                        printable(what, 200))});
        }
    }
    return problems;
}

void noteStoredAs(TensorInfo& tensor, DType stored, std::uint64_t bytes)
{
    tensor.storedType = dtypeName(stored);
    tensor.storedBytes = bytes;
}

} // namespace tensorscope
