#pragma once

#include <hdf5.h>
#include <nlohmann/json.hpp>

namespace tensorscope {

/// Owns one of the library's ids. Throws if the call that gave it has failed.
class Handle {
public:
    explicit Handle(hid_t id) : m_id(id)
    {
        if (id < 0)
            throw std::runtime_error("libhdf5 failed");
    }
    ~Handle() { H5Idec_ref(m_id); }

    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// Each gives a part of a message of hdf5_protocol.h, and throws on damage.

/// Those that are text or numbers.
nlohmann::json attributesOf(hid_t object);
nlohmann::json describeDataset(hid_t dataset);
nlohmann::json valuesOf(hid_t dataset);
/// Sends the places of all its chunks.
void sendChunks(hid_t dataset);
std::uint64_t chunkCountOf(const nlohmann::json& description);

} // namespace tensorscope
