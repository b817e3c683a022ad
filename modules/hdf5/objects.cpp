#include "modules/hdf5/objects.h"

#include "modules/hdf5/channel.h"
#include "modules/hdf5/driver.h"
#include <cstring>
#include <functional>

namespace tensorscope {
namespace {

using Json = nlohmann::json;
using ReadAs = std::function<herr_t(hid_t type, void* out)>;

void require(bool holds)
{
    if (!holds)
        throw std::runtime_error("libhdf5 failed");
}

std::vector<hsize_t> shapeOf(hid_t space)
{
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return {0};
    const int rank = H5Sget_simple_extent_ndims(space);
    require(rank >= 0);
    std::vector<hsize_t> shape(rank);
    require(H5Sget_simple_extent_dims(space, shape.data(), nullptr) >= 0);
    return shape;
}

/// NumPy's descriptor. Empty for a type that has none of those that we read.
std::string describeType(hid_t type)
{
    const std::size_t size = H5Tget_size(type);
    const auto descriptor = [size](hid_t ordered, char kind) {
        return std::string{H5Tget_order(ordered) == H5T_ORDER_BE ? '>' : '<', kind} + std::to_string(size);
    };
    switch (H5Tget_class(type)) {
    case H5T_STRING: return "string";
    case H5T_OPAQUE: return "|V" + std::to_string(size);
    case H5T_INTEGER:
        return H5Tget_precision(type) == 8 * size ? descriptor(type, H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i')
                                                  : "";
    case H5T_FLOAT: {
        const std::size_t bias = H5Tget_ebias(type);
        if (size == 2 && bias == 127 && H5Tget_order(type) == H5T_ORDER_LE)
            return "bfloat16";
        const bool isIeee = (size == 2 && bias == 15) || (size == 4 && bias == 127) || (size == 8 && bias == 1023);
        return isIeee && H5Tget_precision(type) == 8 * size ? descriptor(type, 'f') : "";
    }
    case H5T_ENUM: { // As h5py stores bool.
        const bool isBool = size == 1 && H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "TRUE") >= 0;
        return isBool ? "|b1" : describeType(Handle(H5Tget_super(type)));
    }
    case H5T_COMPOUND: { // And complex numbers.
        if (H5Tget_nmembers(type) != 2 || H5Tget_member_index(type, "r") != 0 || H5Tget_member_index(type, "i") != 1)
            return {};
        const Handle part(H5Tget_member_type(type, 0));
        const bool isComplex = H5Tget_class(part) == H5T_FLOAT && H5Tget_member_offset(type, 1) * 2 == size;
        return isComplex ? descriptor(part, 'c') : "";
    }
    default: return {};
    }
}

Json readStrings(hid_t type, std::size_t count, const ReadAs& read)
{
    Json strings = Json::array();
    if (H5Tis_variable_str(type) > 0) {
        std::vector<char*> pointers(count);
        require(count == 0 || read(type, pointers.data()) >= 0);
        for (char* pointer : pointers) {
            strings.push_back(pointer ? pointer : "");
            H5free_memory(pointer);
        }
        return strings;
    }
    const std::size_t width = H5Tget_size(type);
    std::string bytes(count * width, '\0');
    require(count == 0 || read(type, bytes.data()) >= 0);
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view item = std::string_view(bytes).substr(i * width, width);
        strings.push_back(item.substr(0, item.find_last_not_of('\0') + 1));
    }
    return strings;
}

template <typename T>
Json readNumbers(hid_t asType, std::size_t count, const ReadAs& read)
{
    std::vector<T> numbers(count);
    require(count == 0 || read(asType, numbers.data()) >= 0);
    return numbers;
}

/// Null for one that is neither text nor numbers, or is too long to show.
Json readAttribute(hid_t attribute)
{
    constexpr hssize_t mostItems = 100'000;
    const Handle type(H5Aget_type(attribute));
    const Handle space(H5Aget_space(attribute));
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (count < 0 || count > mostItems)
        return {};
    const ReadAs read = [attribute](hid_t asType, void* out) { return H5Aread(attribute, asType, out); };
    Json values;
    switch (H5Tget_class(type)) {
    case H5T_STRING: values = readStrings(type, count, read); break;
    case H5T_INTEGER: values = readNumbers<std::int64_t>(H5T_NATIVE_INT64, count, read); break;
    case H5T_FLOAT: values = readNumbers<double>(H5T_NATIVE_DOUBLE, count, read); break;
    default: return {};
    }
    return H5Sget_simple_extent_type(space) == H5S_SCALAR ? values.at(0) : values;
}

std::vector<hsize_t> chunkShapeOf(hid_t creation, std::size_t rank)
{
    std::vector<hsize_t> chunkShape(rank);
    require(H5Pget_chunk(creation, static_cast<int>(rank), chunkShape.data()) == static_cast<int>(rank));
    require(std::ranges::count(chunkShape, 0) == 0);
    return chunkShape;
}

void describeStorage(hid_t dataset, hid_t type, Json& json)
{
    const Handle creation(H5Dget_create_plist(dataset));
    const H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_VIRTUAL || H5Pget_external_count(creation) != 0) {
        json["unsupported"] = "its values lie in other files, which are not followed.";
        return;
    }
    if (layout == H5D_COMPACT || json["type"] == "string") {
        json["is_inline"] = true;
        return;
    }
    if (std::string fill(H5Tget_size(type), '\0');
        fill.size() <= 16 && H5Pget_fill_value(creation, type, fill.data()) >= 0)
        json["fill"] = fill;
    if (layout != H5D_CHUNKED) {
        if (H5Dget_storage_size(dataset) > 0)
            json["offset"] = H5Dget_offset(dataset);
        return;
    }
    json["chunk_shape"] = chunkShapeOf(creation, json["shape"].size());
    json["filters"] = Json::array();
    for (int i = 0; i < H5Pget_nfilters(creation); ++i)
        json["filters"].push_back(H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
}

} // namespace

Json attributesOf(hid_t object)
{
    Json attributes = Json::object();
    const auto add = [](hid_t owner, const char* name, const H5A_info_t*, void* all) -> herr_t {
        try {
            if (Json value = readAttribute(Handle(H5Aopen(owner, name, H5P_DEFAULT))); !value.is_null())
                (*static_cast<Json*>(all))[name] = std::move(value);
            return 0;
        } catch (const std::exception&) {
            return -1;
        }
    };
    require(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &attributes) >= 0);
    return attributes;
}

Json describeDataset(hid_t dataset)
{
    const Handle type(H5Dget_type(dataset));
    Json json = {{"shape", shapeOf(Handle(H5Dget_space(dataset)))}, {"type", describeType(type)}};
    describeStorage(dataset, type, json);
    return json;
}

Json valuesOf(hid_t dataset)
{
    const Handle type(H5Dget_type(dataset));
    const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)));
    require(count >= 0 && count < std::int64_t{1} << 28 && H5Tget_size(type) < std::size_t{1} << 28);
    const ReadAs read = [dataset](hid_t asType, void* out) {
        return H5Dread(dataset, asType, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
    };
    if (H5Tget_class(type) == H5T_STRING)
        return readStrings(type, count, read);
    std::string bytes(count * H5Tget_size(type), '\0');
    require(count == 0 || read(type, bytes.data()) >= 0);
    return bytes;
}

void sendChunks(hid_t dataset)
{
    const std::vector<hsize_t> shape = shapeOf(Handle(H5Dget_space(dataset)));
    const std::vector<hsize_t> chunkShape = chunkShapeOf(Handle(H5Dget_create_plist(dataset)), shape.size());
    const std::uint64_t count = chunkCountOf({{"shape", shape}, {"chunk_shape", chunkShape}});
    std::vector<hsize_t> firstItem(shape.size());
    std::vector<std::uint64_t> found;
    for (std::uint64_t number = 0; number < count; ++number) {
        if (const std::optional<ChunkPlace> place = locateChunk(dataset, firstItem.data()))
            found.insert(found.end(), {number, place->offset, place->size, place->skippedFilters});
        if (number % 4096 == 4095)
            channel::send({{"chunks", std::exchange(found, {})}});
        for (std::size_t axis = shape.size(); axis-- > 0;) {
            firstItem[axis] += chunkShape[axis];
            if (firstItem[axis] < shape[axis])
                break;
            firstItem[axis] = 0;
        }
    }
    channel::send({{"chunks", found}, {"is_last", true}});
}

std::uint64_t chunkCountOf(const Json& description)
{
    std::uint64_t count = 1;
    for (std::size_t axis = 0; axis < description["shape"].size(); ++axis) {
        const auto size = description["shape"][axis].get<std::uint64_t>();
        const std::uint64_t along =
            size == 0 ? 0 : (size - 1) / description["chunk_shape"][axis].get<std::uint64_t>() + 1;
        require(!__builtin_mul_overflow(count, along, &count));
    }
    return count;
}

} // namespace tensorscope
