// Tells where the arrays of an HDF5 file lie. See hdf5_protocol.h.
#include "modules/hdf5/channel.h"
#include "modules/hdf5/driver.h"
#include "modules/hdf5/objects.h"

#include <sys/resource.h>

#include <set>

using namespace tensorscope;

namespace {

class Lister {
public:
    void list(hid_t parent, const std::string& name, const std::string& path, int depth)
    try {
        const Handle object(H5Oopen(parent, name.c_str(), H5P_DEFAULT));
        if (!m_seen.insert(identityOf(object)).second)
            return;
        if (H5Iget_type(object) == H5I_DATASET)
            listDataset(object, path);
        else if (H5Iget_type(object) == H5I_GROUP)
            listGroup(object, path, depth);
    } catch (const std::exception&) {
        channel::send({{"failed", path}, {"has_unknown_version", hasFailedOnVersion()}});
    }

private:
    static bool hasFailedOnVersion()
    {
        bool isOfVersion = false;
        const auto examine = [](unsigned, const H5E_error2_t* error, void* found) {
            *static_cast<bool*>(found) |=
                error->desc && std::string_view(error->desc).starts_with("bad version number");
            return 0;
        };
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, examine, &isOfVersion);
        return isOfVersion;
    }

    /// Hard links can lead to one object by several paths, and in a circle.
    static std::string identityOf(hid_t object)
    {
#if H5_VERSION_GE(1, 12, 0)
        H5O_info2_t info = {};
        const herr_t status = H5Oget_info3(object, &info, H5O_INFO_BASIC);
        const std::string identity(reinterpret_cast<const char*>(&info.token), sizeof info.token);
#else
        H5O_info_t info = {};
        const herr_t status = H5Oget_info2(object, &info, H5O_INFO_BASIC);
        const std::string identity = std::to_string(info.addr);
#endif
        if (status < 0)
            throw std::runtime_error("libhdf5 failed");
        return identity;
    }

    /// Damage to them need not cost the values.
    static nlohmann::json attributesOrNone(hid_t object, const std::string& path)
    try {
        return attributesOf(object);
    } catch (const std::exception&) {
        channel::send({{"failed", path + " (its attributes)"}});
        return nlohmann::json::object();
    }

    void listGroup(hid_t group, const std::string& path, int depth)
    {
        constexpr int deepest = 100;
        channel::send({{"group", path}, {"attributes", attributesOrNone(group, path)}});
        std::vector<std::string> names;
        const auto addHardLink = [](hid_t, const char* name, const H5L_info_t* link, void* all) {
            if (link->type == H5L_TYPE_HARD)
                static_cast<std::vector<std::string>*>(all)->emplace_back(name);
            return 0;
        };
        if (depth == deepest || H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, addHardLink, &names) < 0)
            channel::send({{"failed", path}});
        std::ranges::sort(names);
        for (const std::string& name : names)
            list(group, name, path.empty() ? name : path + "/" + name, depth + 1);
    }

    void listDataset(hid_t dataset, const std::string& path)
    {
        nlohmann::json json = describeDataset(dataset);
        json.update({{"dataset", path}, {"attributes", attributesOrNone(dataset, path)}});
        channel::send(json);
        // A little is quicker to send now than to be started again for.
        constexpr std::uint64_t few = 64;
        if (json.contains("chunk_shape") && chunkCountOf(json) <= few)
            sendChunks(dataset);
        if (json.contains("is_inline") && H5Dget_storage_size(dataset) <= few * 1024 &&
            H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))) <= static_cast<hssize_t>(few))
            channel::send({{"values", valuesOf(dataset)}});
    }

    std::set<std::string> m_seen;
};

void serve(const nlohmann::json& request)
{
    const Handle file(openThroughChannel());
    if (request.at("job") == "list")
        return Lister().list(file, "/", "", 0);
    const Handle dataset(H5Dopen2(file, request.at("path").get<std::string>().c_str(), H5P_DEFAULT));
    if (request.at("job") == "chunks")
        sendChunks(dataset);
    else
        channel::send({{"values", valuesOf(dataset)}});
}

} // namespace

int main()
{
    constexpr rlimit memory = {rlim_t{2} << 30, rlim_t{2} << 30};
    constexpr rlimit noCoreDump = {0, 0};
    ::setrlimit(RLIMIT_AS, &memory);
    ::setrlimit(RLIMIT_CORE, &noCoreDump);
    H5PLset_loading_state(0); // A file can name a filter, and that must not load code.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const nlohmann::json request = channel::receive();
    channel::send({{"started", true}});
    try {
        serve(request);
    } catch (const std::exception&) {
        std::_Exit(1);
    }
    channel::send({{"done", true}});
    std::_Exit(0);
}
