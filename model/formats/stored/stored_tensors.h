#pragma once

#include "model/formats/stored/value_source.h"

#include <list>
#include <mutex>

namespace tensorscope {

/// A box of a tensor as it lies in a file.
struct Piece {
    Box place;
    std::optional<std::uint32_t> file; ///< Among TensorSetInfo::files.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::optional<std::uint32_t> crc; ///< Masked CRC-32C.
};

struct Storage {
    absl::InlinedVector<Piece, 1> pieces;
    Order order = Order::RowMajor;
    bool bigEndian = false;
    /// Set where the bytes are not simply the items, so that a piece has to be decoded as a whole.
    bool encoded = false;
    /// Why it cannot be read at all, and the file to blame.
    std::string defect;
    std::shared_ptr<const Path> defectiveFile;
    /// Instead of those: the set's own problem, by its position, that this tensor is lost to.
    std::optional<std::size_t> lostTo;
    ValueSourcePtr values; ///< In place of the pieces.
};

/// Tensors that lie in files as one or more pieces: the reading and checking that all tensor formats share.
class StoredTensorSet : public TensorSet {
public:
    const TensorSetInfo& info() const override { return m_info; }
    /// For whoever opens it, before anyone else has it.
    TensorSetInfo& draft() { return m_info; }
    Array read(TensorId id, const Box& box, const Progress& progress) const override;
    std::optional<Problem> evidentProblem(TensorId id) const override;
    std::optional<Problem> verify(TensorId id, Progress& progress) const override;
    std::optional<Problem> verifyPart(TensorId id, const Box& box, Progress& progress) const override;
    std::shared_ptr<const void> beginPass(TensorId id) const override;
    std::optional<std::uint32_t> checksumOfValues(TensorId id) const override;
    std::uint64_t chunkBytes(TensorId id) const override;
    Json details(TensorId id) const override;

protected:
    /// Adds a tensor, with a defect if its pieces do not fit its shape or their files.
    void add(TensorInfo tensor, Storage storage);
    const Storage& storage(TensorId id) const { return m_storage[id]; }

    /// Decodes and checks a piece of an encoded tensor. Throws Damage.
    virtual Array decode(TensorId id, const Piece& piece, const Progress& progress) const;
    /// Reads from the items of a piece that is not encoded.
    virtual void readItems(TensorId id, const Piece& piece, std::uint64_t offset, std::span<char> out,
                           const Progress& progress) const;
    /// Checks such a piece. Throws Damage.
    virtual void checkItems(TensorId id, const Piece& piece, Progress& progress) const;

    const File& fileOf(const Piece& piece) const { return m_info.files[piece.file.value_or(0)]; }

    TensorSetInfo m_info;

private:
    void warnOfUnsupported(const TensorInfo& tensor);
    std::optional<Problem> checkValues(TensorId id, const Box& box, Progress& progress) const;
    std::string findDefect(const TensorInfo& tensor, Storage& storage) const;
    Array decodeCached(TensorId id, const Piece& piece, const Progress& progress) const;
    std::optional<Problem> check(TensorId id, Progress& progress) const;

    /// Tensors that are unsupported for one reason share a warning.
    struct Unsupported {
        std::size_t warning;
        std::string firstName;
        std::uint64_t others = 0;
    };

    std::vector<Storage> m_storage;
    std::map<std::string, Unsupported> m_unsupported;
    mutable std::mutex m_mutex;
    mutable std::vector<bool> m_isIntact;
    mutable std::map<TensorId, Problem> m_problems;
    mutable std::list<std::pair<const Piece*, Array>> m_decoded; ///< The latest first.
};

} // namespace tensorscope
