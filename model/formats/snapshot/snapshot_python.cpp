#include "model/formats/snapshot/snapshot_python.h"

#include "model/data/text.h"
#include "model/io/path.h"

#include <absl/strings/ascii.h>

namespace tensorscope {

std::string snapshotPython(const Path& folder, const std::optional<tensorflow::StructuredValue>& spec,
                           const std::vector<Component>& components, const std::vector<RecordFile>& files, int version)
{
    std::string expression = spec ? specAsPython(*spec) : "(";
    if (!spec) {
        for (const Component& component : components)
            expression += fmt::format("\n    tf.TensorSpec(None, tf.{}),", dtypeName(component.dtype));
        expression += "\n)";
    }
    const bool needsCollections = expression.find("collections.namedtuple") != std::string::npos;
    std::string module = fmt::format("{}import tensorflow as tf\n\n{}element_spec = {}\n",
                                     needsCollections ? "import collections\n\n" : "",
                                     spec ? "" : "# The snapshot stores neither a structure nor shapes.\n", expression);
    if (version < 2)
        return module + "\n# Only the legacy_snapshot op reads this version, inside the pipeline that wrote it.\n";

    const auto compressed =
        std::ranges::find_if(files, [](const RecordFile& file) { return file.codec != Codec::None; });
    const std::string codec = compressed == files.end()
                                  ? "None"
                                  : pythonQuoted(absl::AsciiStrToUpper(std::string(codecName(compressed->codec))));
    return module + fmt::format("\n\ndef load():\n    return tf.data.Dataset.load({}, element_spec, compression={})\n",
                                pythonQuoted(fullPath(folder).string()), codec);
}

} // namespace tensorscope
