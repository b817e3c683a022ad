#pragma once

#include "model/data/problem.h"

#include <functional>
#include <memory>
#include <vector>

namespace tensorscope {

/// A set of record numbers as a compressed bitmap. Copies share their memory until one is changed.
class RowSet {
public:
    RowSet();

    void add(RecordNumber number);
    void add(const RowSet& other);
    /// Adds `first` up to but not including `end`.
    void addRange(RecordNumber first, RecordNumber end);

    /// A copy that shares nothing, for another thread.
    RowSet detached() const;

    bool contains(RecordNumber number) const;
    std::uint64_t size() const;
    bool empty() const { return size() == 0; }
    /// The number at a position in rising order, which must be less than size().
    RecordNumber at(std::uint64_t position) const;
    /// How many numbers are less than `number`.
    std::uint64_t rank(RecordNumber number) const;
    void forEach(const std::function<void(RecordNumber)>& visit) const;
    std::vector<RecordNumber> first(std::size_t count) const;

private:
    struct Bitmaps;
    Bitmaps& forWriting();

    std::shared_ptr<Bitmaps> m_bitmaps;
};

} // namespace tensorscope
