#pragma once

#include "model/formats/stored/stored_bytes.h"
#include "model/formats/stored/stored_tensors.h"
#include <absl/container/flat_hash_map.h>

namespace tensorscope {

/// A set that a reader puts together from the sources of its tensors' values.
class AssembledTensors final : public StoredTensorSet {
public:
    AssembledTensors(std::string format, Path path, KernelOrder kernelOrder = KernelOrder::Unknown);

    bool has(const std::string& name) const { return m_names.contains(name); }

    /// The dtype and the shape are those of `values`. Here and below, a name that is taken gets "#2" after it.
    TensorId add(TensorInfo tensor, ValueSourcePtr values);
    /// Lists a tensor whose values we cannot show, though nothing is wrong with them. `reason` is a sentence.
    void addUnsupported(TensorInfo tensor, std::string reason);
    void addDefective(TensorInfo tensor, std::string defect, const Path& file);
    /// Lists a tensor of which only the name is known, as lost to one of the set's problems.
    void addLost(const std::string& name, std::size_t problem);
    /// Has verifyFiles() check these bytes. `what` names them.
    void addCheckedWhole(StoredBytesPtr bytes, std::string what);

    /// Takes back readable names that are not unique.
    void dropClashingNames();

    std::vector<Problem> verifyFiles(Progress& progress) const override;

private:
    void addUnique(TensorInfo tensor, Storage stored);

    absl::flat_hash_map<std::string, std::uint64_t> m_names; ///< With the number of times that each was wanted.
    std::vector<std::pair<StoredBytesPtr, std::string>> m_checkedWhole;
};

/// Notes that a tensor's values stand for `stored` ones of another type.
void noteStoredAs(TensorInfo& tensor, DType stored, std::uint64_t bytes);

} // namespace tensorscope
