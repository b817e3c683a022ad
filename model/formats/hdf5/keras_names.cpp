#include "model/formats/hdf5/keras_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Parts = std::vector<std::string>;

/// As Keras makes a folder's name of a class's: "Conv2D" is "conv2d".
std::string snakeCase(std::string name)
{
    static const RE2 beforeWord("(.)([A-Z][a-z]+)");
    static const RE2 afterLower("([a-z])([A-Z])");
    RE2::GlobalReplace(&name, beforeWord, R"(\1_\2)");
    RE2::GlobalReplace(&name, afterLower, R"(\1_\2)");
    return absl::AsciiStrToLower(name);
}

/// The names that a class of layer gives its variables, if it has this many. `kind` is the class in snake case, or
/// an attribute by which Keras's own layers hold such a layer.
Parts variableNames(const std::string& kind, std::size_t count)
{
    struct Known {
        RE2 kinds;
        Parts names;
        std::size_t fewest; ///< The others are left out by options such as use_bias.
    };
    static const std::array<Known, 10> known = {{
        {{R"((depthwise_)?conv[123]d(_transpose)?|(einsum_|_?(query|key|value|output)_)?dense)"},
         {"kernel", "bias"},
         1},
        {{"separable_conv[12]d"}, {"depthwise_kernel", "pointwise_kernel", "bias"}, 2},
        {{"cell|(simple_rnn|gru|lstm|conv_lstm)_cell"}, {"kernel", "recurrent_kernel", "bias"}, 2},
        {{"embedding"}, {"embeddings"}, 1},
        {{"batch_normalization"}, {"gamma", "beta", "moving_mean", "moving_variance"}, 4},
        {{"batch_normalization"}, {"moving_mean", "moving_variance"}, 2},
        {{"(layer|group)_normalization"}, {"gamma", "beta"}, 2},
        {{"rms_normalization"}, {"scale"}, 1},
        {{"normalization"}, {"mean", "variance", "count"}, 3},
        {{"p_re_lu"}, {"alpha"}, 1},
    }};
    static const RE2 counter(R"(_\d+$)");
    std::string plain = kind;
    RE2::Replace(&plain, counter, "");
    for (const auto& [kinds, names, fewest] : known) {
        if (count >= fewest && count <= names.size() && RE2::FullMatch(plain, kinds))
            return names;
    }
    return {};
}

/// Keras 3 stores "layers/sequential/layers/dense_1/vars/0": attributes, classes counted within a list, and positions.
class Keras3Namer {
public:
    Keras3Namer(const Hdf5Attributes& attributes, const Json& config)
    {
        addConfiguredNames(config, "");
        for (const auto& [path, own] : attributes) {
            if (const std::string group = withSlashes(path);
                group.ends_with("/vars") && own.value("name", SortedJson()).is_string())
                m_layerNames[group.substr(0, group.size() - 5)] = own["name"];
        }
    }

    bool name(std::vector<TensorInfo>& tensors)
    {
        static const RE2 variable(R"((?s)(?:(.*)/)?vars/(\d{1,9}))", RE2::Latin1);
        std::map<std::string, std::map<std::size_t, TensorInfo*>> layers;
        for (TensorInfo& tensor : tensors) {
            std::string layer;
            std::size_t position = 0;
            if (RE2::FullMatch(withSlashes(tensor.name), variable, &layer, &position))
                layers[layer][position] = &tensor;
        }
        for (const auto& [layer, variables] : layers)
            nameVariables(layer, variables);
        return !layers.empty();
    }

private:
    /// Some versions joined paths with the separator of Windows.
    static std::string withSlashes(std::string path)
    {
        std::ranges::replace(path, '\\', '/');
        return path;
    }

    static bool isListOfLayers(std::string_view part)
    {
        return part == "layers" || part == "_layers" || part == "_layer_checkpoint_dependencies" ||
               part == "_functional";
    }

    /// For files from before the names were stored beside the variables.
    void addConfiguredNames(const Json& model, const std::string& path)
    {
        const Json::json_pointer ofLayers("/config/layers");
        const Json::json_pointer ofName("/config/name");
        if (!model.is_object() || !model.contains(ofLayers) || !model[ofLayers].is_array())
            return;
        std::map<std::string, int> uses;
        for (const Json& layer : model[ofLayers]) {
            if (!layer.is_object() || !layer.value("class_name", Json()).is_string() ||
                !layer.value(ofName, Json()).is_string())
                continue;
            const std::string kind = snakeCase(layer["class_name"]);
            const int earlier = uses[kind]++;
            const std::string own = path + "layers/" + kind + (earlier == 0 ? "" : "_" + std::to_string(earlier));
            m_layerNames[own] = layer[ofName];
            addConfiguredNames(layer, own + "/");
        }
    }

    static bool isOptimizer(const Parts& path, const std::map<std::size_t, TensorInfo*>& variables)
    {
        const bool isCalledSo = std::ranges::any_of(path, [](const std::string& part) {
            return absl::AsciiStrToLower(part).find("optimizer") != std::string::npos;
        });
        const auto isScalar = [&variables](std::size_t position) {
            return variables.contains(position) && variables.at(position)->shape.empty();
        };
        const bool startsWithCounter = isScalar(0) && isInteger(variables.at(0)->dtype);
        const bool isCalledOpt = !path.empty() && (path.back().starts_with("opt") || path.back().ends_with("_opt"));
        return (path.size() == 1 && path.front() == "optimizer") || (startsWithCounter && (isCalledSo || isCalledOpt));
    }

    void nameVariables(const std::string& layer, const std::map<std::size_t, TensorInfo*>& variables) const
    {
        const Parts path = absl::StrSplit(layer, '/', absl::SkipEmpty());
        Role role = Role::Weight;
        if (isOptimizer(path, variables))
            role = Role::OptimizerState;
        else if (!path.empty() &&
                 (path.back().ends_with("seed_generator") || path.front() == "metrics" || path.front() == "_metrics"))
            role = Role::Bookkeeping;

        Parts names;
        const TensorInfo& first = *variables.begin()->second;
        if (role == Role::OptimizerState) {
            names = {"iterations", "learning_rate"};
        } else if (!path.empty() && isFloat(first.dtype)) { // A quantised layer has scales among its variables.
            const std::size_t count = variables.rbegin()->first + 1;
            names = variableNames(path.back(), count);
            // A layer that is an attribute shows its class only in the name that it got by default.
            const bool isInList = path.size() > 1 && isListOfLayers(path[path.size() - 2]);
            if (names.empty() && !isInList && m_layerNames.contains(layer))
                names = variableNames(m_layerNames.at(layer), count);
        }
        const std::string scope = role == Role::Weight ? scopeOf(path) : layer + "/";
        for (const auto& [position, tensor] : variables) {
            const bool isNamed = position < names.size() && (role != Role::OptimizerState || tensor->shape.empty());
            tensor->role = role;
            tensor->readableName = scope + (isNamed ? names[position] : std::to_string(position));
        }
    }

    /// A layer in a list goes by its own name, and any other by the attribute that holds it.
    std::string scopeOf(const Parts& path) const
    {
        std::string scope;
        for (auto part = path.begin(); part != path.end(); ++part) {
            const bool isInList = part != path.begin() && isListOfLayers(*(part - 1));
            const auto named = m_layerNames.find(absl::StrJoin(path.begin(), part + 1, "/"));
            if (isInList && named != m_layerNames.end())
                scope += named->second + "/";
            else if (!isListOfLayers(*part))
                scope += part->substr(part->starts_with('_') ? 1 : 0) + "/";
        }
        return scope;
    }

    std::map<std::string, std::string> m_layerNames;
};

/// Keras 2 stores "model_weights/LAYER/" and then the variable's own name, which mostly has the layer's in it again.
void nameKeras2Tensor(TensorInfo& tensor, bool isWholeModel)
{
    Parts path = absl::StrSplit(tensor.name, '/');
    if (path.back().ends_with(":0"))
        path.back().resize(path.back().size() - 2);
    if (isWholeModel && path.front() == "optimizer_weights") {
        tensor.role = Role::OptimizerState;
        path.front() = "optimizer";
    } else {
        if (path.size() > 1 && isWholeModel)
            path.erase(path.begin());
        const auto again = std::find(path.begin() + 1, path.end(), path.front());
        const bool isNumberedAgain = path.size() == 3 && RE2::FullMatch(path[1], RE2::QuoteMeta(path[0]) + R"(_\d+)");
        if (again != path.end())
            path.erase(path.begin(), again);
        else if (isNumberedAgain) // TensorFlow 1 counted the scopes of a model that was built twice.
            path.erase(path.begin() + 1);
        else if (path.size() > 1 && path.front() == "top_level_model_weights")
            path.erase(path.begin());
    }
    tensor.readableName = absl::StrJoin(path, "/");
}

} // namespace

bool nameKerasTensors(std::vector<TensorInfo>& tensors, const Hdf5Attributes& attributes, const Json& config)
{
    const auto listsLayers = [&attributes](std::string_view group) {
        const auto found = attributes.find(group);
        return found != attributes.end() &&
               (found->second.contains("layer_names") || found->second.contains("layer_names0"));
    };
    const bool isWholeModel = listsLayers("model_weights");
    if (!isWholeModel && !listsLayers(""))
        return Keras3Namer(attributes, config).name(tensors);
    for (TensorInfo& tensor : tensors)
        nameKeras2Tensor(tensor, isWholeModel);
    return true;
}

} // namespace tensorscope
