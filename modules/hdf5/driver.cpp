#include "modules/hdf5/driver.h"

#include "modules/hdf5/channel.h"
#include <stdexcept>

namespace tensorscope {
namespace {

constexpr haddr_t farthest = haddr_t{1} << 62;

struct ChannelFile {
    H5FD_t base;
    haddr_t end;
};

ChannelFile theFile;
ChunkPlace* awaitedChunk = nullptr;

herr_t readFromChannel(H5FD_t* /*file*/, H5FD_mem_t type, hid_t /*options*/, haddr_t offset, std::size_t size,
                       void* out)
{
    if (awaitedChunk && type == H5FD_MEM_DRAW)
        *awaitedChunk = {offset, size};
    else
        channel::read(offset, {static_cast<char*>(out), size});
    return 0;
}

H5FD_class_t channelDriver()
{
    H5FD_class_t driver = {};
#if H5_VERSION_GE(1, 13, 2)
    driver.version = H5FD_CLASS_VERSION;
    driver.value = 511; // From the range for private use.
#endif
    driver.name = "tensorscope";
    driver.maxaddr = farthest;
    driver.fc_degree = H5F_CLOSE_WEAK;
    driver.open = [](const char*, unsigned, hid_t, haddr_t) { return &theFile.base; };
    driver.close = [](H5FD_t*) { return 0; };
    driver.get_eoa = [](const H5FD_t*, H5FD_mem_t) { return theFile.end; };
    driver.set_eoa = [](H5FD_t*, H5FD_mem_t, haddr_t end) {
        theFile.end = end;
        return 0;
    };
    // The library refuses all of a file that is cut short, and we want what is left of it.
    driver.get_eof = [](const H5FD_t*, H5FD_mem_t) { return farthest; };
    driver.read = readFromChannel;
    driver.write = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t, std::size_t, const void*) { return -1; };
    return driver;
}

} // namespace

hid_t openThroughChannel()
{
    const H5FD_class_t driver = channelDriver();
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_driver(access, H5FDregister(&driver), nullptr);
    return H5Fopen("input", H5F_ACC_RDONLY, access);
}

std::optional<ChunkPlace> locateChunk(hid_t dataset, const hsize_t* firstItem)
{
    // H5Dget_chunk_info() walks all the chunks for each. Reading one takes a search, and the driver sees where it
    // leads.
    ChunkPlace place;
    std::uint32_t skippedFilters = 0;
    char unused = 0;
    awaitedChunk = &place;
    const herr_t status = H5Dread_chunk(dataset, H5P_DEFAULT, firstItem, &skippedFilters, &unused);
    awaitedChunk = nullptr;
    place.skippedFilters = skippedFilters;
    if (status >= 0)
        return place;
    // A chunk that is merely absent fails in the call itself, with nothing failing below it.
    bool isIndexDamaged = false;
    const auto examine = [](unsigned, const H5E_error2_t* error, void* found) {
        *static_cast<bool*>(found) |= error->maj_num == H5E_CACHE || error->maj_num == H5E_BTREE;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, examine, &isIndexDamaged);
    if (isIndexDamaged)
        throw std::runtime_error("the index of its chunks is damaged");
    return std::nullopt;
}

} // namespace tensorscope
