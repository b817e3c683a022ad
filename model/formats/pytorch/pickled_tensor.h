#pragma once

#include "model/formats/pytorch/pickle.h"
#include "model/formats/stored/assembled_tensors.h"
#include "model/formats/stored/flat_values.h"

namespace tensorscope {

/// What a pickle says of one of the storages that lie beside it.
struct StorageReference {
    std::string key;
    DType dtype = DType::UInt8;
    std::uint64_t bytes = 0;
    std::uint64_t viewOffset = 0; ///< Before version 0.4, a storage could itself be a part of another.

    /// Throws Damage.
    static StorageReference of(const Pickled& persistent);
};

/// Where a storage starts. Throws Damage if it is not there.
using StorageFinder = std::function<FlatLayout(const StorageReference&)>;

/// Whether it is a call of one of the functions by which PyTorch rebuilds a tensor.
bool isPickledTensor(const Pickled& value);

/// Adds the tensors of one file to a set.
class PickledTensorAdder {
public:
    PickledTensorAdder(AssembledTensors& tensors, StorageFinder findStorage, Path file)
        : m_tensors(tensors), m_findStorage(std::move(findStorage)), m_file(std::move(file))
    {
    }

    /// `tensor` has its name and its role.
    void add(TensorInfo tensor, const Pickled& value);

private:
    void addRebuilt(TensorInfo& tensor, const Pickled& call);
    void addQuantised(TensorInfo& tensor, const Pickled& call);
    ValueSourcePtr viewOf(TensorInfo& tensor, const Pickled& call) const;

    AssembledTensors& m_tensors;
    StorageFinder m_findStorage;
    Path m_file;
    std::map<std::string, std::string> m_namesByView;
};

} // namespace tensorscope
