#include "model/formats/snapshot/element_spec.h"

#include "model/data/text.h"
#include "model/formats/tensor_proto/tensor_proto.h"

#include <fmt/format.h>

namespace tensorscope {
namespace {

using Spec = tensorflow::StructuredValue;
using TypeSpec = tensorflow::TypeSpecProto;
using Members = std::vector<std::pair<std::string, const Spec*>>;

/// The members of a tuple, a list, a named tuple or a dict, in the order of their components.
Members membersOf(const Spec& spec)
{
    Members members;
    for (const Spec& member : spec.has_list_value() ? spec.list_value().values() : spec.tuple_value().values())
        members.emplace_back(std::to_string(members.size()), &member);
    for (const tensorflow::PairValue& pair : spec.named_tuple_value().values())
        members.emplace_back(pair.key(), &pair.value());
    for (const auto& [key, member] : spec.dict_value().fields())
        members.emplace_back(key, &member);
    if (spec.has_dict_value())
        std::ranges::sort(members);
    return members;
}

const Spec& stateOf(const Spec& spec, int position)
{
    const auto& state = spec.type_spec_value().type_state().tuple_value().values();
    return position < state.size() ? state[position] : Spec::default_instance();
}

bool isNone(const Spec& spec)
{
    return spec.has_none_value() || spec.type_spec_value().type_spec_class_name().ends_with("NoneTensorSpec");
}

bool isExtensionType(const Spec& spec)
{
    return spec.type_spec_value().type_spec_class() == TypeSpec::EXTENSION_TYPE_SPEC;
}

/// Its state is a name and a value for each field. Those values that are specs have components.
Members fieldsOfExtensionType(const Spec& spec)
{
    Members fields;
    for (const Spec& field : spec.type_spec_value().type_state().tuple_value().values()) {
        const auto& pair = field.tuple_value().values();
        if (pair.size() == 2)
            fields.emplace_back(pair[0].string_value(), &pair[1]);
    }
    return fields;
}

void addComponents(const Spec& spec, const std::string& path, std::vector<Component>& components)
{
    const std::string name = path.empty() ? "0" : path;
    if (spec.has_tensor_spec_value()) {
        components.push_back({name, dtypeFromNumber(spec.tensor_spec_value().dtype())});
    } else if (spec.has_type_spec_value() && !isNone(spec) && !isExtensionType(spec)) {
        Component composite{.name = name, .valueType = dtypeFromNumber(stateOf(spec, 1).tensor_dtype_value())};
        if (spec.type_spec_value().type_spec_class() == TypeSpec::OPTIONAL_SPEC)
            addComponents(stateOf(spec, 0), name, composite.inner);
        components.push_back(std::move(composite));
    }
    for (const auto& [key, member] : isExtensionType(spec) ? fieldsOfExtensionType(spec) : membersOf(spec))
        addComponents(*member, path.empty() ? key : path + "/" + key, components);
}

std::string pythonShape(const tensorflow::TensorShapeProto& shape)
{
    std::vector<std::string> sizes;
    for (const auto& dimension : shape.dim())
        sizes.push_back(dimension.size() < 0 ? "None" : std::to_string(dimension.size()));
    return shape.unknown_rank() ? "None" : fmt::format("[{}]", fmt::join(sizes, ", "));
}

std::string pythonDType(int number)
{
    return "tf." + dtypeName(dtypeFromNumber(number));
}

std::string typeSpecAsPython(const Spec& spec)
{
    if (isExtensionType(spec)) { // Its class cannot be rebuilt, but a tuple of its fields loads the same tensors.
        std::string fields;
        for (const auto& [name, field] : fieldsOfExtensionType(spec)) {
            if (!componentsOf(*field).empty())
                fields += specAsPython(*field) + ", ";
        }
        return "(" + fields + ")";
    }
    const std::string shapeAndType = fmt::format("{}, {}", pythonShape(stateOf(spec, 0).tensor_shape_value()),
                                                 pythonDType(stateOf(spec, 1).tensor_dtype_value()));
    switch (spec.type_spec_value().type_spec_class()) {
    case TypeSpec::SPARSE_TENSOR_SPEC: return fmt::format("tf.SparseTensorSpec({})", shapeAndType);
    case TypeSpec::OPTIONAL_SPEC: return fmt::format("tf.OptionalSpec({})", specAsPython(stateOf(spec, 0)));
    case TypeSpec::RAGGED_TENSOR_SPEC:
        return fmt::format("tf.RaggedTensorSpec({}, {}, {})", shapeAndType, stateOf(spec, 2).int64_value(),
                           pythonDType(stateOf(spec, 3).tensor_dtype_value()));
    default:
        return isNone(spec) ? "tf.data.DatasetSpec.from_value(tf.data.Dataset.from_tensors(None)).element_spec"
                            : "tf.TensorSpec([], tf.variant)";
    }
}

} // namespace

std::vector<Component> componentsOf(const Spec& spec)
{
    std::vector<Component> components;
    addComponents(spec, {}, components);
    return components;
}

std::string specAsPython(const Spec& spec)
{
    if (spec.has_tensor_spec_value())
        return fmt::format("tf.TensorSpec({}, {})", pythonShape(spec.tensor_spec_value().shape()),
                           pythonDType(spec.tensor_spec_value().dtype()));
    if (spec.has_type_spec_value())
        return typeSpecAsPython(spec);
    if (spec.has_none_value() || spec.kind_case() == Spec::KIND_NOT_SET)
        return "None";
    std::vector<std::string> keys;
    std::vector<std::string> parts;
    for (const auto& [key, member] : membersOf(spec)) {
        keys.push_back(pythonQuoted(key));
        parts.push_back((spec.has_dict_value() ? keys.back() + ": " : "") + specAsPython(*member));
    }
    if (spec.has_dict_value())
        return fmt::format("{{{}}}", fmt::join(parts, ", "));
    if (spec.has_named_tuple_value()) {
        return fmt::format("collections.namedtuple({}, [{}])({})", pythonQuoted(spec.named_tuple_value().name()),
                           fmt::join(keys, ", "), fmt::join(parts, ", "));
    }
    return fmt::format("({}{})", fmt::join(parts, ", "), parts.size() == 1 ? "," : "");
}

} // namespace tensorscope
