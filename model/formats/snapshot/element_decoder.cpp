#include "model/formats/snapshot/element_decoder.h"

#include "model/formats/snapshot/composites.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/snappy.h"
#include "model/io/wire.h"

namespace tensorscope {

ElementDecoder::ElementDecoder(const ColumnChoice& choice, ElementEncoding encoding, std::vector<Component> components)
    : PayloadDecoder(choice), m_encoding(encoding), m_components(std::move(components))
{
}

bool ElementDecoder::decode(Row row, const RecordOrigin& /*origin*/, std::span<const std::string_view> frames)
{
    readTensors(frames);
    // The oldest metadata does not list the components.
    const bool isListed = !m_components.empty();
    if (isListed && m_element.tensor_size() != std::ssize(m_components))
        throw Damage("the element has {} components, where {} are expected", m_element.tensor_size(),
                     m_components.size());
    for (int i = 0; i < m_element.tensor_size(); ++i) {
        const tensorflow::TensorProto& tensor = m_element.tensor(i);
        const DType dtype = dtypeFromNumber(tensor.dtype());
        if (!isListed) {
            addTensor(row, {std::to_string(i), dtype}, tensor, 0);
        } else if (const Component& component = m_components[i]; dtype == component.dtype) {
            addTensor(row, component, tensor, 0);
        } else {
            throw Damage("the component \"{}\" is {}, where {} is expected", component.name, dtypeName(dtype),
                         dtypeName(component.dtype));
        }
    }
    return true;
}

void ElementDecoder::readTensors(std::span<const std::string_view> frames)
{
    m_element.Clear();
    if (m_encoding == ElementEncoding::SizesAndBlock)
        return cutBlock(frames[0], frames[1]);
    for (const std::string_view frame : frames) {
        if (!(m_encoding == ElementEncoding::OneRecord ? parseMessage(frame, m_element)
                                                       : parseMessage(frame, *m_element.add_tensor())))
            throw Damage("the element cannot be parsed");
    }
}

void ElementDecoder::cutBlock(std::string_view sizes, std::string_view block)
{
    tensorflow::data::experimental::SnapshotTensorMetadata metadata;
    const std::optional<Buffer> bytes = unsnappy(block);
    if (!bytes || !parseMessage(sizes, metadata) || metadata.tensor_metadata_size() != std::ssize(m_components))
        throw Damage("the element's sizes or its snappy block are corrupt");
    std::string_view rest = bytes->view();
    for (int i = 0; i < metadata.tensor_metadata_size(); ++i) {
        const auto size = static_cast<std::uint64_t>(metadata.tensor_metadata(i).tensor_size_bytes());
        tensorflow::TensorProto& tensor = *m_element.add_tensor();
        const DType dtype = m_components[i].dtype;
        if (size > rest.size() || (!isNumeric(dtype) && !parseMessage(rest.substr(0, size), tensor)))
            throw Damage("the element's sizes do not fit its content");
        if (isNumeric(dtype)) {
            tensor.set_dtype(static_cast<tensorflow::DataType>(dtype));
            *tensor.mutable_tensor_shape() = metadata.tensor_metadata(i).tensor_shape();
            tensor.set_tensor_content(rest.data(), size);
        }
        rest.remove_prefix(size);
    }
}

void ElementDecoder::addTensor(Row row, const Component& component, const tensorflow::TensorProto& tensor, int depth)
{
    if (depth > wire::maxNesting)
        throw Damage("variants are nested past the limit of {} levels", wire::maxNesting);
    if (tensor.dtype() != tensorflow::DT_VARIANT || !addVariant(row, component, tensor, depth))
        add(row, component.name, decodeTensor(tensor));
}

/// False if the variant is of a type that we cannot look into.
bool ElementDecoder::addVariant(Row row, const Component& component, const tensorflow::TensorProto& tensor, int depth)
{
    const std::vector<tensorflow::VariantTensorDataProto> items = decodeVariants(tensor);
    const Shape shape = decodeShape(tensor.tensor_shape());
    const std::string type = items.empty() ? std::string() : items.front().type_name();
    const auto addInner = [&](const auto& tensors) {
        const bool isNamed = std::ssize(component.inner) == std::ssize(tensors);
        for (int i = 0; i < std::ssize(tensors); ++i) {
            const std::string name = tensors.size() == 1 ? component.name : fmt::format("{}/{}", component.name, i);
            addTensor(row, isNamed ? component.inner[i] : Component{name}, tensors[i], depth + 1);
        }
    };
    if (type == "RaggedTensorVariant") {
        add(row, component.name, decodeRagged(items, shape, component.valueType));
    } else if (type == "tensorflow::Tensor" && !shape.empty() && shape.back() == 3) {
        add(row, component.name, decodeSparse(items, shape, component.valueType));
    } else if (type == "tensorflow::data::Optional" && shape.empty()) {
        addInner(items.front().tensors());
    } else if (tensorflow::data::CompressedElement element; type == "tensorflow.data.CompressedElement" &&
                                                            shape.empty() &&
                                                            parseMessage(items.front().metadata(), element)) {
        addInner(uncompressElement(element));
    } else {
        return false;
    }
    return true;
}

} // namespace tensorscope
