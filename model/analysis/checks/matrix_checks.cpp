#include "model/analysis/checks/matrix_checks.h"

#include "model/analysis/matrices/spectrum.h"
#include "model/data/text.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr double deadShare = 5e-4;  ///< Of the usual norm.
constexpr double outlierTimes = 10; ///< The usual norm.
/// The same for a convolution, whose channels differ more once a batch norm has been folded into it.
constexpr double outlierTimesOfKernels = 50;
constexpr std::int64_t fewestLines = 16; ///< With fewer, no norm is the usual one.
constexpr double setAsideTimes = 4;      ///< Less than an outlier, but enough to pass for a direction.
constexpr double nearlyEverything = 0.95;
constexpr std::int64_t shortestLine = 8; ///< The norms of shorter lines say little.
constexpr std::size_t mostListed = 1000;

/// The upper quartile of those that are not zero, so that neither many dead lines nor a few large ones move it.
double usualNorm(std::vector<double> norms)
{
    std::erase(norms, 0.0);
    if (norms.empty())
        return 0;
    const auto quartile = norms.begin() + (std::ssize(norms) - 1) * 3 / 4;
    std::ranges::nth_element(norms, quartile);
    return *quartile;
}

/// "450 to 469", "0, 3, 6, 9 and 39 more"
std::string indicesText(const std::vector<std::int64_t>& indices)
{
    constexpr std::size_t named = 4;
    if (indices.size() > 2 && indices.back() - indices.front() + 1 == std::ssize(indices))
        return fmt::format("{} to {}", indices.front(), indices.back());
    const std::string first =
        fmt::format("{}", fmt::join(std::span(indices).first(std::min(named, indices.size())), ", "));
    return indices.size() > named ? fmt::format("{} and {} more", first, grouped(indices.size() - named)) : first;
}

/// Long filters on a single channel, such as a Fourier basis, are made by a formula that has zeros in it.
bool isFilterBank(const TensorSetInfo& tensors, TensorId id)
{
    constexpr std::int64_t manyTaps = 64;
    const Shape& shape = tensors.tensors[id].shape;
    if (const std::optional<KernelAxes> kernel = kernelAxesOf(tensors, id))
        return shape[kernel->inputs] == 1 && std::max(shape[kernel->height], shape[kernel->width]) >= manyTaps;
    return shape.size() == 3 && shape[1] == 1 && std::min(shape[0], shape[2]) >= manyTaps / 2;
}

/// The rows of a matrix, or its columns. Where those run over several axes, it is the channels along one of them.
struct Channels {
    std::size_t axis = 0;
    std::vector<double> norms; ///< None if the side has no channels.
    double usual = 0;
};

Channels channelsOf(const TensorSetInfo& tensors, TensorId id, const MatrixProfile& profile, Side side)
{
    const Shape& shape = tensors.tensors[id].shape;
    const auto split = shape.begin() + static_cast<std::ptrdiff_t>(profile.form.split);
    const auto first = side == Side::Rows ? shape.begin() : split;
    const auto end = side == Side::Rows ? split : shape.end();
    auto axis = std::max_element(first, end);
    if (const std::optional<KernelAxes> kernel = kernelAxesOf(tensors, id)) { // Its positions are no channels.
        const auto isOwn = [&](std::size_t each) {
            return shape[each] > 1 && &shape[each] >= first && &shape[each] < end;
        };
        if (!isOwn(kernel->inputs) && !isOwn(kernel->outputs))
            return {};
        axis = &shape[isOwn(kernel->outputs) ? kernel->outputs : kernel->inputs];
    }
    if (tensors.tensors[id].items() / *axis < shortestLine)
        return {};
    Channels channels{static_cast<std::size_t>(axis - shape.begin()), std::vector<double>(*axis)};
    const std::size_t stride = itemCount(Shape(axis + 1, end));
    const std::vector<double>& norms = profile.lines[side].norms;
    for (std::size_t line = 0; line < norms.size(); ++line)
        channels.norms[line / stride % channels.norms.size()] += norms[line] * norms[line];
    for (double& squares : channels.norms)
        squares = std::sqrt(squares);
    channels.usual = usualNorm(channels.norms);
    return channels;
}

class MatrixChecker {
public:
    MatrixChecker(const TensorSet& tensors, TensorId id, Progress& progress)
        : m_tensors(tensors), m_id(id), m_progress(progress),
          m_profile(profileMatrix(tensors, id, requireMatrixForm(tensors.info(), id), progress)),
          m_channels{channelsOf(tensors.info(), id, m_profile, Side::Rows),
                     channelsOf(tensors.info(), id, m_profile, Side::Columns)}
    {
    }

    std::vector<Finding> check()
    {
        if (m_profile.isFinite()) {
            checkDeadLines();
            checkOutliers();
            checkRank();
        }
        return std::move(m_findings);
    }

private:
    const TensorInfo& tensor() const { return m_tensors.tensor(m_id); }
    const MatrixForm& form() const { return m_profile.form; }

    /// Those whose norm, in times the usual one, fits.
    std::vector<std::int64_t> linesWhere(Side side, const std::function<bool(double)>& fits) const
    {
        const auto& [axis, norms, usual] = m_channels[side];
        std::vector<std::int64_t> lines;
        for (std::int64_t line = 0; line < std::ssize(norms); ++line) {
            if ((norms[line] == 0 || std::ssize(norms) >= fewestLines) && fits(norms[line] / usual))
                lines.push_back(line);
        }
        return lines;
    }

    /// "20 of 500 rows are"
    std::string subjectOf(Side side, std::size_t count) const
    {
        const std::string noun = tensor().shape.size() > 2 ? fmt::format("channels on axis {}", m_channels[side].axis)
                                 : side == Side::Rows      ? "rows"
                                                           : "columns";
        return fmt::format("{} of {} {} {}", grouped(count), grouped(m_channels[side].norms.size()), noun,
                           count == 1 ? "is" : "are");
    }

    void add(std::string id, std::uint64_t count, std::string message, Side side, std::vector<std::int64_t> lines)
    {
        lines.resize(std::min(lines.size(), mostListed));
        m_findings.push_back({.id = std::move(id),
                              .count = count,
                              .message = std::move(message),
                              .lines = TensorLines{m_channels[side].axis, std::move(lines)}});
    }

    void checkDeadLines()
    {
        BySide<std::vector<std::int64_t>> dead;
        std::vector<std::string> sentences;
        for (const Side side : bothSides) {
            dead[side] = linesWhere(side, [](double share) { return share <= deadShare; });
            const bool isPadding = side == Side::Rows && dead.rows.size() == 1 && isEmbedding(tensor());
            if (isPadding)
                dead.rows.clear();
            const auto isZero = [&](std::int64_t line) { return m_channels[side].norms[line] == 0; };
            if (!dead[side].empty())
                sentences.push_back(fmt::format("{} {}: {}.", subjectOf(side, dead[side].size()),
                                                std::ranges::all_of(dead[side], isZero) ? "zero" : "zero or next to it",
                                                indicesText(dead[side])));
        }
        const Side side = dead.rows.size() >= dead.columns.size() ? Side::Rows : Side::Columns;
        if (!sentences.empty())
            add("dead-rows", dead.rows.size() + dead.columns.size(), fmt::format("{}", fmt::join(sentences, " ")), side,
                dead[side]);
    }

    /// A large channel also lifts the lines that cross it, so only the side where it stands out most is told.
    void checkOutliers()
    {
        BySide<std::vector<std::int64_t>> large;
        BySide<double> times;
        const double least = tensor().shape.size() > 2 ? outlierTimesOfKernels : outlierTimes;
        for (const Side side : bothSides) {
            large[side] = linesWhere(side, [least](double share) { return share >= least; });
            if (!large[side].empty())
                times[side] = std::ranges::max(m_channels[side].norms) / m_channels[side].usual;
        }
        const Side side = times.rows > times.columns ? Side::Rows : Side::Columns;
        const std::vector<std::int64_t>& lines = large[side];
        if (lines.empty())
            return;
        add("outlier-channel", lines.size(),
            fmt::format("{} {}{:.0f} times as large as the others: {}. That costs precision when it is quantised.",
                        subjectOf(side, lines.size()), lines.size() > 1 ? "up to " : "", times[side],
                        indicesText(lines)),
            side, lines);
    }

    void checkRank()
    {
        KeptLines kept;
        BySide<std::int64_t> keptCount;
        for (const Side side : bothSides) {
            const double usual = usualNorm(m_profile.lines[side].norms);
            for (const double norm : m_profile.lines[side].norms)
                kept[side].push_back(norm > deadShare * usual && norm < setAsideTimes * usual);
            keptCount[side] = std::ranges::count(kept[side], true);
        }
        // Positions are smooth by nature, and so are the taps of a wide filter.
        static const RE2 ofPositions(
            R"((?i)(^|[/._])(pos|position|positional|positions|wpe|rel_pos|relative)([/._]|$))", RE2::Latin1);
        const std::int64_t full = std::min({keptCount.rows, keptCount.columns, channelsAcross()});
        const auto few = static_cast<std::size_t>(std::clamp<std::int64_t>(full / 16, 1, 8));
        if (full < 16 || !mayHaveRank(m_profile, kept, few, nearlyEverything) ||
            RE2::PartialMatch(tensor().label(), ofPositions))
            return;
        double held = 0;
        std::size_t rank = 0;
        for (const double share : leadingShares(m_tensors, m_id, form(), kept, few, m_progress)) {
            if (held >= nearlyEverything && share < 0.01)
                break;
            held += share;
            ++rank;
        }
        if (held < nearlyEverything)
            return;
        m_findings.push_back(
            {.id = "low-rank",
             .count = rank,
             .message = fmt::format("{} of {} directions {} {:.1f}% of its sum of squares: it has collapsed.", rank,
                                    grouped(form().shorterSide()), rank == 1 ? "holds" : "hold", 100 * held)});
    }

    std::int64_t channelsAcross() const
    {
        const std::optional<KernelAxes> kernel = kernelAxesOf(m_tensors.info(), m_id);
        return kernel ? tensor().shape[kernel->inputs] : form().shorterSide();
    }

    const TensorSet& m_tensors;
    TensorId m_id;
    Progress& m_progress;
    MatrixProfile m_profile;
    BySide<Channels> m_channels;
    std::vector<Finding> m_findings;
};

} // namespace

bool isWorthMatrixChecks(const TensorSetInfo& tensors, TensorId id)
{
    const TensorInfo& tensor = tensors.tensors[id];
    return tensor.role == Role::Weight && tensor.tiedTo.empty() && isFloat(tensor.dtype) && tensor.items() >= 64 &&
           isWeightMatrix(tensor) && !isNamedAsMask(tensor) && matrixFormOf(tensors, id) && !isFilterBank(tensors, id);
}

std::vector<Finding> checkMatrix(const TensorSet& tensors, TensorId id, Progress& progress)
{
    return MatrixChecker(tensors, id, progress).check();
}

} // namespace tensorscope
