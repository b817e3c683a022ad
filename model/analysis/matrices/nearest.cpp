#include "model/analysis/matrices/nearest.h"

#include "model/data/numbers.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

bool isNearer(const Neighbour& a, const Neighbour& b)
{
    return a.cosine == b.cosine ? a.row < b.row : a.cosine > b.cosine;
}

void keepNearest(std::vector<Neighbour>& neighbours, std::uint64_t count)
{
    if (neighbours.size() <= count)
        return;
    std::ranges::nth_element(neighbours, neighbours.begin() + static_cast<std::ptrdiff_t>(count), isNearer);
    neighbours.resize(count);
}

} // namespace

NearestSearch::NearestSearch(Values vector, const std::string& name, std::uint64_t count)
    : m_direction(vector.size), m_count(count)
{
    convertNumbers(vector, m_direction.data());
    double length = 0;
    for (const double item : m_direction)
        length = std::hypot(length, item);
    if (length == 0 || !std::isfinite(length))
        throw Error("{} is {}, so it has no neighbours.", name, length == 0 ? "all zeros" : "not finite");
    for (double& item : m_direction)
        item /= length;
}

void NearestSearch::add(std::vector<Neighbour> candidates)
{
    std::erase_if(candidates, [](const Neighbour& each) { return !std::isfinite(each.cosine); });
    for (Neighbour& each : candidates)
        each.cosine = std::clamp(each.cosine, -1.0, 1.0);
    keepNearest(candidates, m_count);
    const std::scoped_lock lock(m_mutex);
    m_nearest.insert(m_nearest.end(), candidates.begin(), candidates.end());
    if (m_nearest.size() / 2 > m_count)
        keepNearest(m_nearest, m_count);
}

std::vector<Neighbour> NearestSearch::take()
{
    keepNearest(m_nearest, m_count);
    std::ranges::sort(m_nearest, isNearer);
    return std::move(m_nearest);
}

Json neighboursJson(const std::vector<Neighbour>& neighbours, const IdNames* names)
{
    Json list = Json::array();
    for (const auto& [row, cosine] : neighbours) {
        list.push_back({{"row", row}, {"cosine", cosine}});
        if (const std::string* name = names ? names->find(row) : nullptr)
            list.back()["token"] = nameText(*name);
    }
    return {{"neighbours", std::move(list)}};
}

} // namespace tensorscope
