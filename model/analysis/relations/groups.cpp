#include "model/analysis/relations/groups.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include <numeric>

namespace tensorscope {
namespace {

[[noreturn]] void refuseGroups()
{
    throw Error("There are more groups than the limit of {}. Group by something with fewer values, or filter first.",
                grouped(maxGroups));
}

/// Numbers keys as they come.
struct KeyNumbers {
    std::deque<std::string> keys;
    std::vector<std::uint64_t> sizes;
    absl::flat_hash_map<std::string_view, std::uint32_t> numbers;
    std::size_t bytes = 0;

    std::uint32_t count(std::string_view key, std::uint64_t records)
    {
        if (const auto found = numbers.find(key); found != numbers.end()) {
            sizes[found->second] += records;
            return found->second;
        }
        if (keys.size() == maxGroups)
            refuseGroups();
        if ((bytes += key.size()) > GiB)
            throw Error("The values to group by come to more than the limit of 1 GiB. Group by their hash() instead.");
        sizes.push_back(records);
        const auto number = static_cast<std::uint32_t>(keys.size());
        numbers.emplace(keys.emplace_back(key), number);
        return number;
    }
};

/// The groups of one batch.
class BatchGroups {
public:
    struct Figures {
        ColumnKey column;
        std::vector<std::pair<std::uint32_t, GroupFigures>> byGroup;
    };

    BatchGroups(const Batch& batch, const std::vector<GroupingColumn>& by, const Progress& progress)
        : m_progress(progress), m_choices(by.size())
    {
        std::vector<Batch> columns;
        for (const GroupingColumn& each : by)
            columns.push_back(batch.only(each.name));
        for (Row row = 0; row < batch.size(); ++row) {
            if (!batch.records[row].damaged) {
                for (std::size_t i = 0; i < by.size(); ++i)
                    findChoices(columns[i], row, by[i].edges, m_choices[i]);
                m_key.clear();
                joinEach(0);
            }
            m_ends.push_back(m_memberships.size());
        }
        m_slots.assign(keys.sizes.size(), noSlot);
    }

    void measure(const Column& column)
    {
        auto& byGroup = figures.emplace_back(Figures{column.key()}).byGroup;
        withWorkingType(column.dtype(), [&]<typename T>(T) {
            std::vector<T> items(column.values().size);
            convertNumbers(column.values(), items.data());
            for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
                const Row row = column.rowOf(cell);
                for (std::size_t i = m_ends[row]; i < m_ends[row + 1]; ++i) {
                    std::size_t& slot = m_slots[m_memberships[i]];
                    if (slot == noSlot) {
                        slot = byGroup.size();
                        byGroup.emplace_back(m_memberships[i], GroupFigures());
                    }
                    for (std::size_t item = column.firstItemOf(cell); item < column.firstItemOf(cell + 1); ++item)
                        byGroup[slot].second.add(items[item]);
                }
                m_progress.throwIfCancelled();
            }
        });
        for (const auto& [group, own] : byGroup)
            m_slots[group] = noSlot;
    }

    KeyNumbers keys;
    std::vector<Figures> figures;

private:
    static constexpr std::size_t noSlot = ~std::size_t{0};

    /// The different values of a row in one column. The strings stay, to be filled again.
    struct Choices {
        std::vector<std::string> values;
        std::size_t count = 0;

        std::string& next()
        {
            values.resize(std::max(values.size(), count + 1));
            values[count].clear();
            return values[count++];
        }
    };

    static void findChoices(const Batch& named, Row row, std::span<const double> edges, Choices& choices)
    {
        choices.count = 0;
        for (const auto& column : named.columns) {
            const std::optional<std::size_t> cell = column->cellOf(row);
            const Values values = cell ? column->values(*cell) : Values();
            for (std::size_t i = 0; i < values.size; ++i)
                appendKeyValue(choices.next(), values, i, edges);
        }
        if (choices.count == 0)
            appendNoKeyValue(choices.next());
        if (choices.count > 1) {
            const std::span used = std::span(choices.values).first(choices.count);
            std::ranges::sort(used);
            choices.count -= std::ranges::unique(used).size();
        }
    }

    void joinEach(std::size_t level)
    {
        if (level == m_choices.size())
            return m_memberships.push_back(keys.count(m_key, 1));
        m_progress.throwIfCancelled();
        if (m_memberships.size() > 32 * maxGroups)
            throw Error("These lists put each record into too many groups. Group by one of them, or by one item.");
        const std::size_t start = m_key.size();
        for (const std::string& value : std::span(m_choices[level].values).first(m_choices[level].count)) {
            m_key.resize(start);
            m_key += value;
            joinEach(level + 1);
        }
    }

    const Progress& m_progress;
    std::vector<Choices> m_choices;
    std::string m_key;
    std::vector<std::uint32_t> m_memberships;
    std::vector<std::size_t> m_ends = {0}; ///< Of each row's.
    std::vector<std::size_t> m_slots;      ///< Of each group, among the figures of the column that is being measured.
};

void addFigures(const BatchGroups::Figures& own, const std::vector<std::uint32_t>& numbers, Groups::Figures& all)
{
    if (all.dtype == DType::Untyped || isFloat(own.column.dtype))
        all.dtype = own.column.dtype;
    for (const auto& [group, figures] : own.byGroup) {
        all.byGroup[numbers[group]].merge(figures);
        all.isRate &= isInteger(own.column.dtype) && figures.min >= 0 && figures.max <= 1;
    }
}

} // namespace

void GroupFigures::add(long double value)
{
    ++values;
    if (!std::isfinite(value))
        return;
    if (finite++ == 0)
        min = max = origin = value;
    min = std::min(min, value);
    max = std::max(max, value);
    const auto offset = static_cast<double>(value - origin);
    sum += offset;
    squares += offset * offset;
}

void GroupFigures::merge(const GroupFigures& other)
{
    values += other.values;
    if (other.finite == 0)
        return;
    if (finite == 0)
        min = max = origin = other.origin;
    const auto shift = static_cast<double>(other.origin - origin);
    const auto count = static_cast<double>(other.finite);
    finite += other.finite;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    sum += other.sum + count * shift;
    squares += other.squares + shift * (2 * other.sum + count * shift);
}

double GroupFigures::mean() const
{
    return static_cast<double>(origin + static_cast<long double>(sum) / finite);
}

double GroupFigures::deviation() const
{
    const auto count = static_cast<double>(finite);
    return std::sqrt(std::max(0.0, (squares - sum * (sum / count)) / count));
}

const GroupFigures* Groups::Figures::of(std::size_t group) const
{
    const auto found = byGroup.find(group);
    return found == byGroup.end() || found->second.finite == 0 ? nullptr : &found->second;
}

std::string Groups::Figures::meanText(std::size_t group) const
{
    const GroupFigures* figures = of(group);
    if (!figures)
        return {};
    return isRate ? fmt::format("{:.3g}%", 100 * figures->mean()) : rounded(figures->mean());
}

Groups groupRecords(const RecordSet& records, const std::vector<GroupingColumn>& by,
                    const std::vector<std::string>& measured, Progress& progress)
{
    Groups groups;
    absl::flat_hash_map<std::string, std::size_t> places;
    for (const std::string& name : measured) {
        if (places.emplace(name, groups.columns.size()).second)
            groups.columns.push_back({name});
    }
    std::vector<std::string> names = measured;
    std::ranges::transform(by, std::back_inserter(names), &GroupingColumn::name);
    KeyNumbers keys;
    const auto work = [&](const Batch& batch) {
        const auto own = std::make_shared<BatchGroups>(batch, by, progress);
        for (const auto& column : batch.columns) {
            if (isNumeric(column->dtype()) && places.contains(column->name()))
                own->measure(*column);
        }
        return [&, own] {
            std::vector<std::uint32_t> numbers(own->keys.sizes.size());
            for (std::size_t i = 0; i < numbers.size(); ++i)
                numbers[i] = keys.count(own->keys.keys[i], own->keys.sizes[i]);
            for (const BatchGroups::Figures& figures : own->figures)
                addFigures(figures, numbers, groups.columns[places.at(figures.column.name)]);
            return true;
        };
    };
    const ScanReport report = records.scan({.columns = ColumnChoice::only(names)}, work, progress);
    if (report.isProvisional)
        return groupRecords(records, by, measured, progress);
    groups.records = report.intact;
    groups.problems = report.problems;
    groups.keys = std::move(keys.keys);
    groups.sizes = std::move(keys.sizes);
    std::erase_if(groups.columns, [](const Groups::Figures& column) { return column.dtype == DType::Untyped; });
    groups.order.resize(groups.sizes.size());
    std::iota(groups.order.begin(), groups.order.end(), 0);
    std::ranges::stable_sort(groups.order, std::greater(),
                             [&groups](std::size_t group) { return groups.sizes[group]; });
    return groups;
}

} // namespace tensorscope
