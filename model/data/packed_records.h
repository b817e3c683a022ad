#pragma once

#include "model/data/batch.h"

#include <absl/container/flat_hash_map.h>

#include <mutex>

namespace tensorscope {

/// Turns decoded records into bytes and back, so that they can wait in a file. The bytes mean something only to the
/// object that made them. Thread-safe.
class RecordPacker {
public:
    /// Gives the bytes of each intact row, which are valid during the call.
    void pack(const Batch& batch, const std::function<void(Row, std::string_view)>& take);
    /// `packed` holds such bytes back to back. The batch keeps it alive.
    Batch unpack(const std::shared_ptr<const Buffer>& packed) const;

private:
    std::uint64_t numberOf(const ColumnKey& key);
    ColumnKey keyOf(std::uint64_t number) const;

    mutable std::mutex m_mutex;
    std::vector<ColumnKey> m_keys;
    absl::flat_hash_map<ColumnKey, std::uint64_t> m_numbers;
};

} // namespace tensorscope
