#pragma once

#include "model/data/array.h"
#include "model/data/json.h"
#include "model/data/record_set.h"
#include <mutex>

namespace tensorscope {

struct Neighbour {
    std::int64_t row = 0;
    double cosine = 0;
};

/// Keeps the vectors with the greatest cosine to one, in memory for just those. A vector that is zero or not finite has
/// no direction, and is nobody's neighbour.
class NearestSearch {
public:
    /// Throws Error, which calls the vector `name`, if it has no direction.
    NearestSearch(Values vector, const std::string& name, std::uint64_t count);

    std::size_t length() const { return m_direction.size(); }
    /// `vector` must have that length.
    template <typename T>
    double cosineTo(std::span<const T> vector) const
    {
        double product = 0;
        double squares = 0;
        for (std::size_t i = 0; i < vector.size(); ++i) {
            const double item = vector[i];
            product += item * m_direction[i];
            squares += item * item;
        }
        return product / std::sqrt(squares);
    }

    /// For any core.
    void add(std::vector<Neighbour> candidates);
    /// The nearest first.
    std::vector<Neighbour> take();

private:
    std::vector<double> m_direction;
    std::uint64_t m_count;
    std::mutex m_mutex;
    std::vector<Neighbour> m_nearest;
};

/// `names` may be null.
Json neighboursJson(const std::vector<Neighbour>& neighbours, const IdNames* names);

} // namespace tensorscope
