#include "model/formats/snapshot/composites.h"

#include "model/data/numbers.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/error.h"
#include "model/io/snappy.h"

namespace tensorscope {
namespace {

void require(bool holds, std::string_view what)
{
    if (!holds)
        throw Damage("the parts of a {} do not fit together", what);
}

std::vector<std::int64_t> integersOf(const tensorflow::TensorProto& proto)
{
    const Array array = decodeTensor(proto);
    require(isInteger(array.dtype()), "composite tensor");
    std::vector<std::int64_t> integers(array.values.size);
    convertNumbers(array.values, integers.data());
    return integers;
}

/// Joins arrays of one dtype along their first axis.
class Stack {
public:
    explicit Stack(DType dtype) : m_dtype(dtype) {}

    void add(const Array& part)
    {
        const Shape& shape = part.layout.shape;
        require(!shape.empty(), "composite tensor");
        if (m_parts->empty()) {
            m_dtype = part.dtype();
            m_shape = shape;
            m_shape[0] = 0;
        }
        require(part.dtype() == m_dtype &&
                    std::equal(shape.begin() + 1, shape.end(), m_shape.begin() + 1, m_shape.end()),
                "batch");
        m_shape[0] += shape[0];
        m_items.append(part.values.bytes());
        require(m_items.size() <= 2 * GiB, "batch");
        m_parts->push_back(part.owner);
    }

    Array finish() { return Array::owning(m_dtype, m_shape, std::move(m_items), m_parts); }

private:
    DType m_dtype;
    Shape m_shape = {0};
    Buffer m_items;
    std::shared_ptr<std::vector<std::shared_ptr<const void>>> m_parts =
        std::make_shared<std::vector<std::shared_ptr<const void>>>();
};

Array decodeOneRagged(const tensorflow::VariantTensorDataProto& item)
{
    require(item.tensors_size() > 0 && item.tensors_size() <= static_cast<int>(maxRank), "ragged tensor");
    Array array = decodeTensor(*item.tensors().rbegin());
    Layout& layout = array.layout;
    layout.splits.resize(item.tensors_size() - 1);
    std::int64_t rows = layout.shape.empty() ? -1 : layout.shape[0];
    for (int level = item.tensors_size() - 2; level >= 0; --level) {
        const std::vector<std::int64_t>& splits = layout.splits[level] = integersOf(item.tensors(level));
        require(!splits.empty() && splits.front() == 0 && splits.back() == rows && std::ranges::is_sorted(splits),
                "ragged tensor");
        rows = std::ssize(splits) - 1;
    }
    return array;
}

} // namespace

Array decodeRagged(Variants items, const Shape& batch, DType valueType)
{
    require(items.size() == itemCount(batch), "ragged tensor");
    if (batch.empty())
        return decodeOneRagged(items.front());
    Stack values(valueType);
    std::vector<std::vector<std::int64_t>> levels(items.empty() ? 1 : std::max(1, items.front().tensors_size()), {0});
    for (const tensorflow::VariantTensorDataProto& item : items) {
        const Array row = decodeOneRagged(item);
        const auto& splits = row.layout.splits;
        require(splits.size() + 1 == levels.size(), "ragged tensor");
        values.add(row);
        levels[0].push_back(levels[0].back() + (splits.empty() ? row.layout.shape[0] : std::ssize(splits[0]) - 1));
        for (std::size_t level = 0; level < splits.size(); ++level) {
            const std::int64_t base = levels[level + 1].back();
            for (const std::int64_t end : std::span(splits[level]).subspan(1))
                levels[level + 1].push_back(base + end);
        }
    }
    for (std::size_t axis = batch.size() - 1; axis > 0 && !items.empty(); --axis) {
        std::vector<std::int64_t> even;
        for (std::int64_t start = 0; start < std::ssize(levels.front()); start += batch[axis])
            even.push_back(start);
        levels.insert(levels.begin(), std::move(even));
    }
    Array array = values.finish();
    array.layout.splits = std::move(levels);
    return array;
}

Array decodeSparse(Variants items, const Shape& batch, DType valueType)
{
    require(items.size() == itemCount(batch), "sparse tensor");
    const Shape leading(batch.begin(), batch.end() - 1);
    auto index = std::make_shared<SparseIndex>(SparseIndex{.denseShape = leading});
    Stack values(valueType);
    for (std::size_t row = 0; row < items.size() / 3; ++row) {
        const Variants parts = items.subspan(row * 3, 3);
        require(std::ranges::all_of(parts, [](const auto& part) { return part.tensors_size() == 1; }), "sparse tensor");
        const std::vector<std::int64_t> indices = integersOf(parts[0].tensors(0));
        const Array own = decodeTensor(parts[1].tensors(0));
        const std::vector<std::int64_t> sizes = integersOf(parts[2].tensors(0));
        if (row == 0)
            index->denseShape.resize(leading.size() + sizes.size());
        require(own.layout.shape.size() == 1 && indices.size() == own.values.size * sizes.size() &&
                    index->denseShape.size() == leading.size() + sizes.size(),
                "sparse tensor");
        values.add(own);
        for (std::size_t axis = 0; axis < sizes.size(); ++axis)
            index->denseShape[leading.size() + axis] = std::max(index->denseShape[leading.size() + axis], sizes[axis]);
        const Shape position = unravel(row, leading);
        for (std::size_t value = 0; value < own.values.size; ++value) {
            std::ranges::copy(position, std::back_inserter(index->indices));
            std::ranges::copy(std::span(indices).subspan(value * sizes.size(), sizes.size()),
                              std::back_inserter(index->indices));
        }
    }
    Array array = values.finish();
    array.layout.sparse = std::move(index);
    return array;
}

std::vector<tensorflow::TensorProto> uncompressElement(const tensorflow::data::CompressedElement& element)
{
    const std::optional<Buffer> bytes = unsnappy(element.data());
    std::string_view rest = bytes ? bytes->view() : std::string_view();
    require(bytes.has_value(), "compressed element");
    std::vector<tensorflow::TensorProto> tensors;
    for (const auto& component : element.component_metadata()) {
        tensorflow::TensorProto& tensor = tensors.emplace_back();
        tensor.set_dtype(component.dtype());
        *tensor.mutable_tensor_shape() = component.tensor_shape();
        for (const std::uint64_t size : component.uncompressed_bytes()) {
            require(size <= rest.size(), "compressed element");
            const std::string_view part = rest.substr(0, size);
            rest.remove_prefix(size);
            if (component.dtype() == tensorflow::DT_STRING)
                tensor.add_string_val(part.data(), part.size());
            else if (isNumeric(dtypeFromNumber(component.dtype())))
                tensor.set_tensor_content(part.data(), part.size());
            else
                require(parseMessage(part, tensor), "compressed element");
        }
        // Older releases kept the size elsewhere. Without one, the values would pass for zeros.
        require(component.uncompressed_bytes_size() > 0 || itemCount(decodeShape(component.tensor_shape())) == 0,
                "compressed element");
    }
    return tensors;
}

} // namespace tensorscope
