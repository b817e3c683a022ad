#include "model/formats/tfds/tfds_features.h"

#include "model/formats/id_names.h"
#include "model/io/folder.h"

#include <absl/strings/str_replace.h>

namespace tensorscope {
namespace {

struct Place {
    std::string column;
    std::string fileStem; ///< How the same path is spelt in the names of label files.
    bool inSequence = false;

    Place child(const std::string& name) const
    {
        const std::string escaped = absl::StrReplaceAll(name, {{"/", "."}});
        return column.empty() ? Place{name, escaped, inSequence}
                              : Place{column + "/" + name, fileStem + "-" + escaped, inSequence};
    }
};

class FeatureWalk {
public:
    FeatureWalk(const Path& folder, RecordSetInfo& info) : m_folder(folder), m_info(info) {}

    void walk(const Json& node, const Place& place)
    {
        const std::string type = node.value("pythonClassName", node.value("type", ""));
        const Json body = bodyOf(node);
        if (type.ends_with("FeaturesDict") || node.contains("featuresDict")) {
            const Json& members =
                body.contains("features") && !body["features"].contains("type") ? body["features"] : body;
            for (const auto& [name, member] : members.items())
                walk(member, place.child(name));
        } else if (body.contains("feature")) {
            walk(body["feature"], {place.column, place.fileStem, true});
        } else if (type.ends_with("ClassLabel")) {
            addLabels(place, tfdsInteger(body.value("numClasses", body.value("num_classes", Json(0)))));
        } else if (type.ends_with("BBoxFeature") || node.contains("boundingBox")) {
            m_info.hints[place.column] = {.shape = Shape{-1, 4}, .isBox = true};
        } else if (type.ends_with("Tensor") || type.ends_with("Scalar") || node.contains("tensor")) {
            addTensor(body, place);
        }
    }

private:
    static Json bodyOf(const Json& node)
    {
        for (const auto& [key, value] : node.items()) {
            if (value.is_object())
                return value;
            if (value.is_string() && (key == "content" || key == "json"))
                return parseJson(value.get<std::string>());
        }
        return Json::object();
    }

    void addTensor(const Json& body, const Place& place)
    {
        const Json shape = body.value("shape", Json::array());
        ColumnHint hint{.shape = Shape(), .dtype = dtypeNamed(body.value("dtype", ""))};
        const std::string encoding = body.value("encoding", "none");
        hint.isDeflated = encoding == "zlib";
        hint.isRaw = hint.isDeflated || encoding == "bytes";
        if (place.inSequence && !hint.isRaw)
            hint.shape->push_back(-1);
        for (const Json& size : shape.is_object() ? shape.value("dimensions", Json::array()) : shape)
            hint.shape->push_back(tfdsInteger(size));
        if (std::ranges::count(*hint.shape, -1) <= 1)
            m_info.hints[place.column] = std::move(hint);
    }

    void addLabels(const Place& place, std::int64_t classCount)
    {
        const Path path = m_folder / (place.fileStem + ".labels.txt");
        if (isFile(path)) {
            m_info.otherInputs.push_back(path);
            m_info.hints[place.column].names = readIdNames(path, IdNames::Use::Labels);
        } else if (classCount > 0) {
            m_info.hints[place.column].classCount = classCount;
        }
    }

    const Path& m_folder;
    RecordSetInfo& m_info;
};

} // namespace

std::int64_t tfdsInteger(const Json& value)
{
    if (value.is_null())
        return -1;
    return value.is_string() ? std::stoll(value.get<std::string>()) : wholeNumber(SortedJson(value));
}

void addTfdsHints(const Json& features, const Path& folder, RecordSetInfo& info)
{
    FeatureWalk(folder, info).walk(features, {});
}

} // namespace tensorscope
