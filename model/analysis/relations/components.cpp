#include "model/analysis/relations/components.h"

#include "model/data/numbers.h"
#include "model/data/record_adapter.h"
#include "model/data/text.h"
#include <Eigen/Dense>
#include <random>

namespace tensorscope {
namespace {

/// The vectors of a batch that have one length and are finite.
struct VectorBlock {
    Eigen::MatrixXd vectors; ///< One to a column.
    std::vector<Row> rows;
    std::vector<double> lengths; ///< Before any scaling.

    VectorBlock(const Batch& batch, const std::string& column, Eigen::Index size, bool areUnit)
    {
        const Batch own = batch.only(column);
        std::vector<double> items;
        for (Row row = 0; row < batch.size(); ++row) {
            const std::optional<Array> cell = own.cell(column, row);
            if (!cell || !isNumeric(cell->dtype()) || std::cmp_not_equal(cell->values.size, size))
                continue;
            items.resize((rows.size() + 1) * size);
            Eigen::Map<Eigen::VectorXd> vector(&items[rows.size() * size], size);
            convertNumbers(cell->values, vector.data());
            const double length = vector.norm();
            if (!std::isfinite(length) || (areUnit && length == 0))
                continue;
            if (areUnit)
                vector /= length;
            rows.push_back(row);
            lengths.push_back(length);
        }
        vectors = Eigen::Map<Eigen::MatrixXd>(items.data(), size, std::ssize(rows));
    }
};

/// One of the commonest length among the first hundred or so.
Eigen::VectorXd typicalVector(const RecordSet& records, const std::string& column, bool areUnit, Progress& progress)
{
    constexpr std::size_t enough = 100;
    std::map<std::size_t, std::pair<std::size_t, Eigen::VectorXd>> byLength;
    std::size_t seen = 0;
    const auto work = [&](const Batch& batch) {
        std::vector<Array> cells;
        for (Row row = 0; row < batch.size() && cells.size() < enough; ++row) {
            if (const std::optional<Array> cell = batch.cell(column, row);
                cell && isNumeric(cell->dtype()) && cell->values.size > 1)
                cells.push_back(cell->detached());
        }
        return [&, cells] {
            for (const Array& cell : cells) {
                auto& [count, example] = byLength[cell.values.size];
                if (count++ == 0 || !example.allFinite()) {
                    example.resize(static_cast<Eigen::Index>(cell.values.size));
                    convertNumbers(cell.values, example.data());
                }
            }
            seen += cells.size();
            return seen < enough;
        };
    };
    records.scan({.columns = ColumnChoice::only({column})}, work, progress);
    if (byLength.empty())
        throw Error("\"{}\" has no lists of numbers in these records.", column);
    Eigen::VectorXd example =
        std::ranges::max_element(byLength, {}, [](const auto& entry) { return entry.second.first; })->second.second;
    if (std::cmp_greater(example.size(), Components::maxLength))
        throw Error("\"{}\" has {} a record, past the limit of {} for principal components.", column,
                    counted(example.size(), "value"), grouped(Components::maxLength));
    if (!example.allFinite() || areUnit)
        example.setZero();
    return example;
}

/// Sums of products about a point near the mean, where they lose no digits.
class Covariance {
public:
    explicit Covariance(Eigen::VectorXd centre)
        : m_centre(std::move(centre)), m_sum(Eigen::VectorXd::Zero(m_centre.size())),
          m_products(Eigen::MatrixXd::Zero(m_centre.size(), m_centre.size()))
    {
    }

    Eigen::Index size() const { return m_centre.size(); }
    std::uint64_t count() const { return m_count; }
    Eigen::VectorXd mean() const { return m_centre + m_sum / m_count; }

    /// For any core. It goes a few columns at a time, so that no core needs a matrix of its own.
    void add(Eigen::MatrixXd vectors, const Progress& progress)
    {
        constexpr Eigen::Index panel = 64;
        vectors.colwise() -= m_centre;
        for (Eigen::Index first = 0; first < size() && vectors.cols() > 0; first += panel) {
            progress.throwIfCancelled();
            const Eigen::Index width = std::min(panel, size() - first);
            const Eigen::MatrixXd part =
                vectors.bottomRows(size() - first) * vectors.middleRows(first, width).transpose();
            const std::scoped_lock lock(m_mutex);
            m_products.block(first, first, size() - first, width) += part;
        }
        const std::scoped_lock lock(m_mutex);
        m_sum += vectors.rowwise().sum();
        m_count += vectors.cols();
    }

    Eigen::MatrixXd take()
    {
        const auto count = static_cast<double>(m_count);
        for (Eigen::Index column = 0; column < size(); ++column) {
            for (Eigen::Index row = column; row < size(); ++row) {
                m_products(row, column) -= m_sum[row] * m_sum[column] / count;
                m_products.transpose()(row, column) = m_products(row, column);
            }
        }
        return std::move(m_products);
    }

private:
    Eigen::VectorXd m_centre;
    std::mutex m_mutex;
    Eigen::VectorXd m_sum;
    Eigen::MatrixXd m_products; ///< Its lower half.
    std::uint64_t m_count = 0;
};

/// By iterating on a few directions at once. All the eigenvectors would take minutes, and could not be cancelled.
void findLeadingDirections(const Eigen::MatrixXd& covariance, Components& components, const Progress& progress)
{
    const Eigen::Index size = covariance.rows();
    const Eigen::Index width = std::min<Eigen::Index>(size, 24);
    std::mt19937 engine(1); // NOLINT(cert-msc51-cpp): one input gives one plot.
    Eigen::MatrixXd image =
        Eigen::MatrixXd::NullaryExpr(size, width, [&engine] { return static_cast<double>(engine()) - 0x1p31; });
    Eigen::MatrixXd leading;
    Eigen::Vector2d variances;
    for (int round = 0; round < 2000; ++round) {
        progress.throwIfCancelled();
        const Eigen::MatrixXd basis = image.householderQr().householderQ() * Eigen::MatrixXd::Identity(size, width);
        image = covariance * basis;
        const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(basis.transpose() * image);
        const Eigen::MatrixXd turn = solver.eigenvectors().rightCols(2).rowwise().reverse();
        variances = solver.eigenvalues().tail(2).reverse();
        leading = basis * turn;
        if ((image * turn - leading * variances.asDiagonal()).norm() <=
            1e-6 * std::max(variances[1], variances[0] * 1e-6))
            break;
    }
    for (Eigen::Index i = 0; i < 2; ++i) {
        Eigen::VectorXd direction = leading.col(i);
        if (-direction.minCoeff() >
            direction.maxCoeff()) // Either sign is right, so take the one that scikit-learn does.
            direction = -direction;
        components.directions.at(i).assign(direction.begin(), direction.end());
        components.shares.at(i) = covariance.trace() > 0 ? std::max(0.0, variances[i]) / covariance.trace() : 0;
    }
}

/// Of the vectors that are not zero.
struct LengthTally {
    double sumOfLogs = 0;
    std::uint64_t count = 0;
    double longest = 0;
    RecordNumber longestRecord = 0;

    void add(double length, RecordNumber record)
    {
        merge({length > 0 ? std::log(length) : 0, length > 0 ? 1U : 0U, length, record});
    }
    void merge(const LengthTally& other)
    {
        sumOfLogs += other.sumOfLogs;
        count += other.count;
        if (other.longest > longest) {
            longest = other.longest;
            longestRecord = other.longestRecord;
        }
    }
};

class CoordinateSet final : public RecordAdapter {
public:
    CoordinateSet(RecordSetPtr source, Components components)
        : RecordAdapter(std::move(source)), m_components(std::move(components))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        const auto workWithCoordinates = [&](Batch batch) {
            const auto asVector = [](const std::vector<double>& items) {
                return Eigen::Map<const Eigen::VectorXd>(items.data(), std::ssize(items));
            };
            VectorBlock block(batch, m_components.column, std::ssize(m_components.mean), m_components.areUnit);
            block.vectors.colwise() -= asVector(m_components.mean);
            for (std::size_t axis = 0; axis < 2 && !block.rows.empty(); ++axis) {
                const auto column =
                    std::make_shared<Column>(ColumnKey{std::string(Components::columnNames.at(axis)), DType::Float64});
                for (Eigen::Index i = 0; i < block.vectors.cols(); ++i) {
                    column->items().append(
                        bytesOf(block.vectors.col(i).dot(asVector(m_components.directions.at(axis)))));
                    column->endCell(block.rows[i]);
                }
                batch.columns.push_back(column);
            }
            request.columns.applyTo(batch);
            return work(batch);
        };
        return RecordAdapter::scan({request.columns.with({m_components.column}), request.range, request.order},
                                   workWithCoordinates, progress);
    }

private:
    Components m_components;
};

} // namespace

Components principalComponents(const RecordSet& records, const std::string& column, bool areUnit, Progress& progress)
{
    Covariance covariance(typicalVector(records, column, areUnit, progress));
    LengthTally lengths;
    const auto work = [&](const Batch& batch) {
        VectorBlock block(batch, column, covariance.size(), areUnit);
        LengthTally own;
        for (std::size_t i = 0; i < block.rows.size(); ++i)
            own.add(block.lengths[i], batch.records[block.rows[i]].number);
        covariance.add(std::move(block.vectors), progress);
        return [&lengths, own] {
            lengths.merge(own);
            return true;
        };
    };
    const ScanReport report = records.scan({.columns = ColumnChoice::only({column})}, work, progress);
    if (report.isProvisional)
        return principalComponents(records, column, areUnit, progress);
    if (covariance.count() < 2)
        throw Error("\"{}\" has fewer than two finite vectors of one length in these records.", column);

    const Eigen::VectorXd mean = covariance.mean();
    Components components{.column = column,
                          .areUnit = areUnit,
                          .mean = {mean.begin(), mean.end()},
                          .leftOut = report.intact - covariance.count(),
                          .longest = lengths.longestRecord};
    if (lengths.count > 0)
        components.longestOverUsual =
            lengths.longest / std::exp(lengths.sumOfLogs / static_cast<double>(lengths.count));
    findLeadingDirections(covariance.take(), components, progress);
    return components;
}

RecordSetPtr withCoordinates(RecordSetPtr records, Components components)
{
    return std::make_shared<CoordinateSet>(std::move(records), std::move(components));
}

} // namespace tensorscope
