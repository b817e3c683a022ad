#pragma once

#include "model/formats/orbax/key_store.h"

namespace tensorscope {

inline constexpr std::string_view ocdbtManifestName = "manifest.ocdbt";

/// The latest version of the OCDBT store in a folder. It adds its files to `info`, and a problem for each node of its
/// tree that cannot be read. Throws Error if the manifest cannot.
KeyStore readOcdbt(const Path& folder, TensorSetInfo& info, Survey& survey);

} // namespace tensorscope
