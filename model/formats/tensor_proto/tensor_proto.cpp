#include "model/formats/tensor_proto/tensor_proto.h"

#include "model/data/text.h"
#include "model/io/error.h"
#include "model/io/wire.h"

#include <google/protobuf/stubs/logging.h>

namespace tensorscope {
namespace {

// Our own messages say what is wrong. This is not thread-safe, so it is done before main().
[[maybe_unused]] auto* const usualLogHandler = google::protobuf::SetLogHandler(nullptr);

/// Strings and variants in tensor_content: every length as a varint, then every item.
std::vector<std::string_view> splitContent(std::string_view content, std::uint64_t count)
{
    std::vector<std::uint64_t> lengths;
    while (lengths.size() < count) {
        const std::optional<std::uint64_t> length = wire::takeVarint(content);
        if (!length)
            throw Damage("a tensor has fewer strings than its shape requires");
        lengths.push_back(*length);
    }
    std::vector<std::string_view> items;
    for (const std::uint64_t length : lengths) {
        if (length > content.size())
            throw Damage("a tensor's strings are longer than its content");
        items.push_back(content.substr(0, length));
        content.remove_prefix(length);
    }
    return items;
}

template <typename Field>
std::string_view bytesOfField(const Field& field)
{
    return {reinterpret_cast<const char*>(field.data()), field.size() * sizeof(*field.data())};
}

/// The typed list of `dtype`, as items of its width.
Buffer typedItems(const tensorflow::TensorProto& proto, DType dtype)
{
    Buffer items;
    const auto narrowed = [&](const auto& field) {
        for (const std::int32_t value : field)
            items.append(bytesOf(value).substr(0, widthOf(dtype)));
    };
    switch (dtype) {
    case DType::Float32: items.append(bytesOfField(proto.float_val())); break;
    case DType::Float64: items.append(bytesOfField(proto.double_val())); break;
    case DType::Complex64: items.append(bytesOfField(proto.scomplex_val())); break;
    case DType::Complex128: items.append(bytesOfField(proto.dcomplex_val())); break;
    case DType::Int64: items.append(bytesOfField(proto.int64_val())); break;
    case DType::UInt32: items.append(bytesOfField(proto.uint32_val())); break;
    case DType::UInt64: items.append(bytesOfField(proto.uint64_val())); break;
    case DType::Bool: items.append(bytesOfField(proto.bool_val())); break;
    case DType::Float16:
    case DType::BFloat16: narrowed(proto.half_val()); break;
    default: isFloat(dtype) ? items.append(proto.float8_val()) : narrowed(proto.int_val());
    }
    return items;
}

/// A list that is too short repeats its last item, and an absent one stands for zeros.
void fillTo(Buffer& items, std::uint64_t count, std::size_t width)
{
    const std::size_t given = items.size() / width * width;
    if (count * width > std::max<std::uint64_t>(given, maxFilledBytes))
        throw PastLimit("a tensor repeats one value over {}, past the limit of {} MiB", humanSize(count * width),
                        maxFilledBytes / MiB);
    items.resize(count * width);
    if (given == 0)
        std::fill_n(items.data(), items.size(), '\0');
    for (std::size_t filled = given; given > 0 && filled < items.size();) { // The copies double.
        const std::size_t more = std::min(filled - given + width, items.size() - filled);
        std::memcpy(items.data() + std::exchange(filled, filled + more), items.data() + given - width, more);
    }
}

Array decodeStrings(const tensorflow::TensorProto& proto, DType dtype, const Shape& shape)
{
    const std::uint64_t count = itemCount(shape);
    std::vector<std::string> words;
    std::vector<std::string_view> items(proto.string_val().begin(), proto.string_val().end());
    if (!proto.tensor_content().empty())
        items = splitContent(proto.tensor_content(), count);
    if (dtype == DType::Variant) {
        for (const tensorflow::VariantTensorDataProto& variant : decodeVariants(proto))
            words.push_back(describeVariant(variant.SerializeAsString()));
    }
    if (dtype != DType::String)
        items.assign(words.begin(), words.end());

    Array given = Array{valuesOf<std::string_view>(dtype, items), {}, nullptr}.detached();
    if (items.size() == count) {
        given.layout.shape = shape;
        return given;
    }
    Buffer views;
    views.append(given.values.bytes());
    fillTo(views, count, widthOf(dtype));
    return Array::owning(dtype, shape, std::move(views), given.owner);
}

} // namespace

DType dtypeFromNumber(int number)
{
    const auto dtype = static_cast<DType>(number > 100 && number <= 130 ? number - 100 : number);
    return isTensorFlowType(dtype) ? dtype : DType::Untyped;
}

Shape decodeShape(const tensorflow::TensorShapeProto& proto)
{
    Shape shape;
    for (const auto& dimension : proto.dim())
        shape.push_back(dimension.size());
    if (shape.size() > maxRank)
        throw PastLimit("a shape has rank {}, past the limit of {}", shape.size(), maxRank);
    if (!checkedItemCount(shape) || proto.unknown_rank())
        throw Damage("the shape {} is impossible", shapeText(shape));
    return shape;
}

Array decodeTensor(const tensorflow::TensorProto& proto)
{
    return decodeTensor(proto, dtypeFromNumber(proto.dtype()), decodeShape(proto.tensor_shape()));
}

Array decodeTensor(const tensorflow::TensorProto& proto, DType dtype, const Shape& shape)
{
    const Shape leading(shape.begin(), std::ranges::find(shape, 0));
    if (leading.size() < shape.size() && itemCount(leading) > maxFilledBytes / 32)
        throw PastLimit("a tensor without values has {} empty rows, past the limit of {}", grouped(itemCount(leading)),
                        grouped(maxFilledBytes / 32));
    if (!isNumeric(dtype))
        return decodeStrings(proto, dtype, shape);
    const std::string& content = proto.tensor_content();
    Buffer items;
    if (content.empty()) {
        items = typedItems(proto, dtype);
        fillTo(items, itemCount(shape), widthOf(dtype));
    } else if (content.size() == itemCount(shape) * widthOf(dtype)) {
        items.append(content);
    } else {
        throw Damage("a tensor has {}, which does not fit {} {}", counted(content.size(), "byte"), dtypeName(dtype),
                     shapeText(shape));
    }
    return Array::owning(dtype, shape, std::move(items));
}

std::vector<tensorflow::VariantTensorDataProto> decodeVariants(const tensorflow::TensorProto& proto)
{
    std::vector<tensorflow::VariantTensorDataProto> variants(proto.variant_val().begin(), proto.variant_val().end());
    if (proto.tensor_content().empty())
        return variants;
    variants.clear();
    for (const std::string_view item :
         splitContent(proto.tensor_content(), itemCount(decodeShape(proto.tensor_shape())))) {
        if (!parseMessage(item, variants.emplace_back()))
            throw Damage("a variant cannot be parsed");
    }
    return variants;
}

std::optional<Array> parseTensorOrRefuse(std::string_view bytes)
{
    tensorflow::TensorProto proto;
    if (!bytes.starts_with('\x08') || !parseMessage(bytes, proto) || !proto.has_tensor_shape() ||
        !proto.GetReflection()->GetUnknownFields(proto).empty() ||
        traitsOf(dtypeFromNumber(proto.dtype())).dtype == DType::Untyped)
        return std::nullopt;
    return tensorIfConsistent(proto);
}

std::optional<Array> parseTensor(std::string_view bytes)
try {
    return parseTensorOrRefuse(bytes);
} catch (const PastLimit&) {
    return std::nullopt;
}

std::optional<Array> tensorIfConsistent(const tensorflow::TensorProto& proto)
try {
    return decodeTensor(proto);
} catch (const PastLimit&) {
    throw;
} catch (const Damage&) {
    return std::nullopt;
}

void encodeShape(const Shape& shape, tensorflow::TensorShapeProto& proto)
{
    for (const std::int64_t size : shape)
        proto.add_dim()->set_size(size);
}

std::string describeVariant(std::string_view serialized)
{
    std::string_view rest = serialized;
    const std::optional<wire::Field> first = wire::takeField(rest);
    return fmt::format("{}, {}", first && first->isBytes(1) ? first->bytes : "variant", humanSize(serialized.size()));
}

bool parseMessage(std::string_view bytes, google::protobuf::MessageLite& message)
{
    return bytes.size() < 2 * GiB && message.ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

} // namespace tensorscope
