#pragma once

#include "model/data/tensor_set.h"

namespace tensorscope {

/// One checked reading of a whole tensor, in chunks that any threads may take in any order.
///
/// Where the format allows, the checksum is worked out from the chunks as they pass, so the bytes are read only once.
/// Results therefore count only if finish() finds no problem.
class TensorPass {
public:
    /// With `chunkItems` of 0 the set chooses.
    TensorPass(const TensorSet& tensors, TensorId id, Progress& progress, std::uint64_t chunkItems = 0);

    /// No chunks if the tensor is already known to be damaged, or if its values cannot be shown.
    std::uint64_t chunkCount() const
    {
        return m_problem || !m_tensors.tensor(m_id).unsupported.empty() ? 0 : m_chunking.count();
    }
    const Chunking& chunking() const { return m_chunking; }
    /// Call it once for each chunk.
    Array read(std::uint64_t chunk);
    std::optional<Problem> finish();

private:
    Array readOrZeros(const Box& box);

    const TensorSet& m_tensors;
    TensorId m_id;
    Progress& m_progress;
    Chunking m_chunking;
    std::optional<std::uint32_t> m_expected;
    std::atomic<std::uint32_t> m_crc = 0;
    std::shared_ptr<const void> m_hold;
    std::atomic<bool> m_hasMetDamage = false;
    std::optional<Problem> m_problem;
};

/// Turns each chunk into bytes on all cores, and hands those over in order.
std::optional<Problem> streamTensor(const TensorSet& tensors, TensorId id,
                                    const std::function<Array(Array chunk, std::uint64_t firstItem)>& prepare,
                                    const std::function<void(const Array&)>& consume, Progress& progress);

/// Starts `progress` on the bytes of these tensors and calls `visit` for each, on all cores, with its position in
/// `ids`.
void forEachTensor(const TensorSet& tensors, std::span<const TensorId> ids, Progress& progress,
                   const std::function<void(std::size_t)>& visit, std::uint64_t readings = 1);

struct VerifyReport {
    std::vector<TensorId> intact;
    std::vector<Problem> problems; ///< The set's own first.
};

/// Adds the likeliest cause to `problems` if nearly all of the tensors that were checked have one.
void suspectMixedSaves(const TensorSetInfo& tensors, std::size_t checked, std::vector<Problem>& problems);

VerifyReport verifyTensors(const TensorSet& tensors, std::span<const TensorId> ids, Progress& progress);

} // namespace tensorscope
