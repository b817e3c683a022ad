#pragma once

#include "model/formats/orbax/key_store.h"
#include "model/formats/stored/assembled_tensors.h"

namespace tensorscope {

/// One array of a store.
struct ZarrArrayPlace {
    std::shared_ptr<const KeyStore> store;
    std::string metadataKey;
    Path folder;                ///< Of the store.
    bool hasEveryChunk = false; ///< Its writer leaves none out, so a missing one is lost and not the fill value.
};

/// `tensor` has its name and its role. A group adds nothing.
void addZarrArray(TensorInfo tensor, const ZarrArrayPlace& place, AssembledTensors& tensors, const Progress& progress);

} // namespace tensorscope
