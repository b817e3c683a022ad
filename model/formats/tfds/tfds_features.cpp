#include "model/formats/tfds/tfds_features.h"

#include "model/io/path.h"
#include "model/io/text_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

namespace tensorscope {
namespace {

struct Place {
    std::string column;
    std::string fileStem; ///< How the same path is spelt in the names of label files.
    int sequences = 0;    ///< How many it is in.

    Place child(const std::string& name) const
    {
        const std::string escaped = absl::StrReplaceAll(name, {{"/", "."}});
        return column.empty() ? Place{name, escaped, sequences}
                              : Place{column + "/" + name, fileStem + "-" + escaped, sequences};
    }
};

class FeatureWalk {
public:
    FeatureWalk(const Path& folder, RecordSetInfo& info, Survey& survey)
        : m_folder(folder), m_info(info), m_survey(survey)
    {
    }

    void walk(const Json& node, const Place& place)
    {
        const std::string type = classOf(node);
        const Json body = bodyOf(node);
        if (!type.ends_with("FeaturesDict") && !body.contains("feature"))
            noteSteps(place, type.ends_with("Image"));
        if (type.ends_with("FeaturesDict") || node.contains("featuresDict")) {
            // In the older layout the members are the body itself, and one may be called "features".
            const Json members =
                node.contains("featuresDict") || (body.contains("features") && classOf(body["features"]).empty())
                    ? body.value("features", Json::object())
                    : body;
            for (const auto& [name, member] : members.items())
                walk(member, place.child(name));
        } else if (body.contains("feature")) {
            if (place.sequences == 0)
                m_sequences.push_back(place.column);
            walk(body["feature"], {place.column, place.fileStem, place.sequences + 1});
        } else if (type.ends_with("Video")) {
            if (place.sequences == 0)
                m_sequences.push_back(place.column);
            noteSteps({place.column, place.fileStem, place.sequences + 1}, true);
        } else if (type.ends_with("ClassLabel")) {
            addLabels(place, tfdsInteger(body.value("numClasses", body.value("num_classes", Json(0)))));
        } else if (type.ends_with("BBoxFeature") || node.contains("boundingBox")) {
            addBoxes(body, place);
        } else if (type.ends_with("Tensor") || type.ends_with("Scalar") || node.contains("tensor")) {
            addTensor(body, place);
        }
    }

    /// Of several sequences, that of an episode or else one with pictures is taken for the steps.
    void chooseSteps()
    {
        const auto hasAnyOf = [](const std::string& sequence, const std::vector<std::string>& columns) {
            return std::ranges::any_of(columns, [&](const std::string& column) { return isWithin(column, sequence); });
        };
        const auto rank = [&](const std::string& sequence) {
            return std::tuple(sequence == "steps", hasAnyOf(sequence, m_frames), !hasAnyOf(sequence, m_boxes));
        };
        if (m_sequences.empty())
            return;
        const std::string chosen = std::ranges::max(m_sequences, {}, rank);
        m_info.stepColumns = {chosen};
        m_info.areStepsInTime = rank(chosen) != std::tuple(false, false, false);
    }

private:
    /// A sequence within a sequence is stored as its values and the lengths of its rows.
    void noteSteps(const Place& place, bool isPicture)
    {
        if (place.sequences > 0 && isPicture)
            m_frames.push_back(place.column);
        if (place.sequences == 1)
            m_info.hints[place.column].isSequence = true;
        if (place.sequences != 2)
            return;
        const std::string lengths = place.column + "/ragged_row_lengths_0";
        m_info.hints[lengths].isSequence = true;
        m_info.hints[place.column + "/ragged_flat_values"].stepLengths = lengths;
    }

    /// Empty for what is no feature, even if it has a member of that name.
    static std::string classOf(const Json& node)
    {
        for (const char* key : {"pythonClassName", "type"}) {
            if (node.contains(key) && node[key].is_string())
                return node[key];
        }
        return {};
    }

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
        const std::string encoding = absl::AsciiStrToLower(body.value("encoding", "none"));
        const std::string dtype = body.value("dtype", "");
        const bool isRaw = encoding == "zlib" || encoding == "bytes";
        Decoding decoding{.column = place.column,
                          .dtype = dtype == "str" || dtype == "object" ? DType::String : dtypeNamed(dtype),
                          .isDeflated = encoding == "zlib",
                          .isSequence = isRaw && place.sequences > 0};
        if (place.sequences > 0 && !isRaw)
            decoding.shape.emplace_back(-1);
        for (const Json& size : shape.is_object() ? shape.value("dimensions", Json::array()) : shape)
            decoding.shape.emplace_back(tfdsInteger(size));
        if (!decoding.dtype || std::ranges::count(decoding.shape, Decoding::Size(-1)) > 1)
            return;
        if (!isRaw && decoding.shape.size() <= 1) { // It stays a list, as any feature of an Example is.
            if (decoding.dtype == DType::Int64 || decoding.dtype == DType::Float32 || decoding.dtype == DType::String)
                return;
            decoding.shape = {-1};
        }
        m_info.describedDecodings.push_back(std::move(decoding));
    }

    void addBoxes(const Json& body, const Place& place)
    {
        const Json stated = body.value("bboxFormat", body.value("bbox_format", Json()));
        const std::string name = stated.is_string() ? absl::AsciiStrToUpper(stated.get<std::string>()) : "";
        BoxFormat& format = m_info.hints[place.column].box.emplace();
        m_boxes.push_back(place.column);
        format.order = BoxFormat::Order::YXYX;
        if (name.ends_with("XYXY"))
            format.order = BoxFormat::Order::XYXY;
        else if (name.ends_with("XYWH"))
            format.order = BoxFormat::Order::XYWH;
        if (!name.empty())
            format.units =
                name.find("REL_") != std::string::npos ? BoxFormat::Units::Fractions : BoxFormat::Units::Pixels;
        if (place.sequences > 0)
            m_info.describedDecodings.push_back({place.column, DType::Float32, {-1, 4}});
    }

    void addLabels(const Place& place, std::int64_t classCount)
    {
        const Path path = m_folder / (place.fileStem + ".labels.txt");
        if (m_survey.isFile(path)) {
            m_info.otherInputs.push_back(path);
            // TFDS's own rule, whatever the names look like: lines are trimmed, and blank ones take no id.
            const auto labels = std::make_shared<IdNames>();
            for (const std::string& line : splitLines(readText(m_survey.open(path), m_survey.progress()))) {
                if (const absl::string_view name = absl::StripAsciiWhitespace(line); !name.empty())
                    labels->names.emplace(labels->names.size(), name);
            }
            if (!labels->names.empty())
                m_info.hints[place.column].names = labels;
        } else if (classCount > 0) {
            m_info.hints[place.column].classCount = classCount;
        }
    }

    const Path& m_folder;
    RecordSetInfo& m_info;
    Survey& m_survey;
    std::vector<std::string> m_sequences; ///< The outermost ones.
    std::vector<std::string> m_frames;
    std::vector<std::string> m_boxes;
};

} // namespace

std::int64_t tfdsInteger(const Json& value)
{
    if (value.is_null())
        return -1;
    return value.is_string() ? std::stoll(value.get<std::string>()) : wholeNumber(SortedJson(value));
}

void addTfdsHints(const Json& features, const Path& folder, RecordSetInfo& info, Survey& survey)
{
    FeatureWalk walker(folder, info, survey);
    walker.walk(features, {});
    walker.chooseSteps();
}

} // namespace tensorscope
