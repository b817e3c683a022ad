#include "model/formats/pytorch/pickled_tensor.h"

#include "model/data/text.h"
#include "model/formats/stored/scaled_values.h"

namespace tensorscope {
namespace {

constexpr auto storageTypes = std::to_array<std::pair<std::string_view, DType>>({
    {"FloatStorage", DType::Float32},
    {"DoubleStorage", DType::Float64},
    {"HalfStorage", DType::Float16},
    {"BFloat16Storage", DType::BFloat16},
    {"LongStorage", DType::Int64},
    {"IntStorage", DType::Int32},
    {"ShortStorage", DType::Int16},
    {"CharStorage", DType::Int8},
    {"ByteStorage", DType::UInt8},
    {"BoolStorage", DType::Bool},
    {"ComplexFloatStorage", DType::Complex64},
    {"ComplexDoubleStorage", DType::Complex128},
    {"QInt8Storage", DType::QInt8},
    {"QUInt8Storage", DType::QUInt8},
    {"QInt32Storage", DType::QInt32},
    {"UntypedStorage", DType::UInt8},
});

std::string_view lastName(const Pickled& global)
{
    return global.text.substr(global.text.rfind('.') + 1);
}

/// A parameter, a subclass or a tensor with attributes holds the plain one.
const Pickled& unwrapped(const Pickled& value, Pickled& inner)
{
    const Pickled* call = &value;
    for (int depth = 0; depth < 8; ++depth) {
        const std::string_view name = lastName(*call);
        if (name.starts_with("_rebuild_parameter") || name == "_rebuild_device_tensor_from_cpu_tensor") {
            call = &call->item(0);
        } else if (name.starts_with("_rebuild_from_type")) {
            inner = Pickled{.kind = Pickled::Kind::Call, .text = call->item(0).text, .items = call->item(2).items};
            call = &inner;
        }
    }
    return *call;
}

Shape integersOf(const Pickled& list)
{
    const Pickled& sizes = list.isCallOf("torch.Size") ? list.item(0) : list;
    if (sizes.items.size() > maxRank)
        throw Damage("it has more than the limit of {} axes", maxRank);
    Shape integers;
    for (const Pickled* item : sizes.items)
        integers.push_back(item->asInteger());
    return integers;
}

bool isRowMajor(const Shape& shape, const Shape& strides)
{
    std::int64_t expected = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; expected *= shape[axis]) {
        if (shape[axis] != 1 && strides[axis] != expected)
            return false;
    }
    return true;
}

/// Conjugation and negation can be flags that are applied on loading.
bool hasLazyFlags(const Pickled& call)
{
    const Pickled& last = *call.items.back();
    const auto isSet = [&last](std::string_view flag) { return last.find(flag) && last.find(flag)->integer != 0; };
    return isSet("conj") || isSet("neg");
}

} // namespace

StorageReference StorageReference::of(const Pickled& persistent)
{
    if (persistent.kind != Pickled::Kind::Persistent)
        throw Damage("its values are within the pickle, which torch.save() does not do");
    const auto* known =
        std::ranges::find(storageTypes, lastName(persistent.item(1)), [](const auto& type) { return type.first; });
    StorageReference storage{.key = std::string(persistent.item(2).text.substr(0, 1000)),
                             .dtype = known == storageTypes.end() ? DType::Untyped : known->second};
    const std::optional<std::uint64_t> count = checkedItemCount({persistent.item(4).asInteger()});
    if (!count)
        throw Damage("the size of its storage is impossible");
    storage.bytes = *count * (storage.dtype == DType::Untyped ? 1 : widthOf(storage.dtype));
    if (persistent.items.size() > 5 && persistent.item(5).kind == Pickled::Kind::List)
        storage.viewOffset =
            checkedItemCount({persistent.item(5).item(1).asInteger()}).value_or(0) * widthOf(storage.dtype);
    return storage;
}

bool isPickledTensor(const Pickled& value)
{
    return value.kind == Pickled::Kind::Call && (value.text.starts_with("torch._utils._rebuild_") ||
                                                 value.text.starts_with("torch._tensor._rebuild_from_type"));
}

void PickledTensorAdder::add(TensorInfo tensor, const Pickled& value)
try {
    Pickled inner;
    const Pickled& call = unwrapped(value, inner);
    const std::string_view function = lastName(call);
    if (function == "_rebuild_tensor" || function == "_rebuild_tensor_v2" || function == "_rebuild_tensor_v3")
        return addRebuilt(tensor, call);
    if (function == "_rebuild_qtensor")
        return addQuantised(tensor, call);
    if (function == "_rebuild_meta_tensor_no_storage") {
        tensor.shape = integersOf(call.item(1));
        return m_tensors.addUnsupported(tensor, "it was on the meta device, and has no values.");
    }
    if (function == "_rebuild_sparse_tensor")
        tensor.shape = integersOf(
            call.item(1).item(call.item(0).items.empty() || call.item(0).item(0).text == "torch.sparse_coo" ? 2 : 3));
    else if (function == "_rebuild_wrapper_subclass")
        tensor.shape = integersOf(call.item(2));
    m_tensors.addUnsupported(
        tensor, fmt::format("tensors that PyTorch makes with {} are unsupported.", printable(function, 100)));
} catch (const Damage& damage) {
    m_tensors.addDefective(tensor, damage.what(), m_file);
}

/// Null if its dtype is unsupported. The arguments start with the storage, an offset, the shape and the strides.
ValueSourcePtr PickledTensorAdder::viewOf(TensorInfo& tensor, const Pickled& call) const
{
    tensor.shape = integersOf(call.item(2));
    const StorageReference storage = StorageReference::of(call.item(0));
    tensor.dtype = storage.dtype;
    if (lastName(call) == "_rebuild_tensor_v3") {
        tensor.dtype = dtypeNamed(lastName(call.item(6))).value_or(DType::Untyped);
        if (tensor.dtype == DType::Int4 || tensor.dtype == DType::UInt4) // PyTorch does not define their layout.
            tensor.dtype = DType::Untyped;
    }
    if (!isNumeric(tensor.dtype))
        return nullptr;
    const std::optional<std::uint64_t> first = checkedItemCount({call.item(1).asInteger()});
    const Shape strides = integersOf(call.item(3));
    if (!first || !checkedItemCount(tensor.shape) || strides.size() != tensor.shape.size())
        throw Damage("its shape, strides or offset are impossible");
    FlatLayout layout = m_findStorage(storage);
    layout.end = layout.offset + storage.bytes;
    layout.offset += storage.viewOffset + *first * widthOf(tensor.dtype);
    if (tensor.items() > 0 && !isRowMajor(tensor.shape, strides))
        layout.strides = strides;
    return flatValues(tensor.dtype, tensor.shape, layout);
}

void PickledTensorAdder::addRebuilt(TensorInfo& tensor, const Pickled& call)
{
    const ValueSourcePtr values = viewOf(tensor, call);
    if (!values)
        return m_tensors.addUnsupported(tensor, "its dtype is not one that Tensorscope reads.");
    if (hasLazyFlags(call))
        return m_tensors.addUnsupported(tensor, "it is a conjugated or negated view, which is unsupported.");
    const StorageReference storage = StorageReference::of(call.item(0));
    const std::string view = fmt::format("{} {} {} {} {}", storage.key, storage.viewOffset, call.item(1).integer,
                                         shapeText(tensor.shape), shapeText(integersOf(call.item(3))));
    const auto [earlier, isFirst] = m_namesByView.emplace(view, tensor.name);
    if (!isFirst && tensor.items() > 0)
        tensor.tiedTo = earlier->second;
    m_tensors.add(tensor, values);
}

void PickledTensorAdder::addQuantised(TensorInfo& tensor, const Pickled& call)
{
    const ValueSourcePtr stored = viewOf(tensor, call);
    if (!stored)
        return m_tensors.addUnsupported(tensor, "its quantised dtype is unsupported.");
    const auto numbersOf = [this](const Pickled& value) {
        if (TensorInfo ignored; isPickledTensor(value))
            return viewOf(ignored, value);
        std::vector<double> numbers;
        for (const Pickled* item : value.kind == Pickled::Kind::List ? value.items : std::vector{&value})
            numbers.push_back(item->kind == Pickled::Kind::Float ? item->real : static_cast<double>(item->asInteger()));
        return listedValues(std::move(numbers), m_file);
    };
    const Pickled& scheme = call.item(4);
    const Scaling scaling{numbersOf(scheme.item(1)), numbersOf(scheme.item(2)),
                          scheme.items.size() > 3 ? scheme.item(3).asInteger() : 0};
    if (!scaling.scales || !scaling.zeroPoints)
        throw Damage("its scales are not numbers");
    noteStoredAs(tensor, stored->dtype, tensor.items() * widthOf(stored->dtype));
    m_tensors.add(tensor, scaledValues(stored, scaling));
}

} // namespace tensorscope
