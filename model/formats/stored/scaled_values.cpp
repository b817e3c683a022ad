#include "model/formats/stored/scaled_values.h"

#include "model/data/numbers.h"
#include "model/formats/stored/grid_values.h"

namespace tensorscope {
namespace {

class ScaledValues final : public ValueSource {
public:
    ScaledValues(ValueSourcePtr stored, Scaling scaling)
        : ValueSource(DType::Float32, stored->shape), m_stored(std::move(stored)), m_scaling(std::move(scaling))
    {
        if (m_scaling.axis < 0)
            m_scaling.axis += std::ssize(shape);
    }

    std::string defect() const override
    {
        for (const ValueSourcePtr& part : {m_stored, m_scaling.scales, m_scaling.zeroPoints}) {
            if (part && (!checkedItemCount(part->shape) || !isNumeric(part->dtype)))
                return "its scales are not numbers";
            if (part && !part->defect().empty())
                return part->defect();
        }
        const std::uint64_t count = itemCount(m_scaling.scales->shape);
        const std::uint64_t zeroPoints = m_scaling.zeroPoints ? itemCount(m_scaling.zeroPoints->shape) : 1;
        const bool hasAxis = m_scaling.axis >= 0 && m_scaling.axis < std::ssize(shape) && m_scaling.blockSize >= 0;
        const bool fits = count == 1 || (hasAxis && count == itemCount(gridShape(shape, blockShape())));
        return fits && (zeroPoints == 1 || zeroPoints == count) ? "" : "its scales or zero points do not fit its shape";
    }

    Array read(const Box& box, const Progress& progress) const override
    {
        const Shape sizes = shapeOf(box);
        Buffer items(itemCount(sizes) * sizeof(float));
        if (items.empty())
            return Array::owning(dtype, sizes, std::move(items));
        const std::shared_ptr<const Factors> factors = loadFactors(progress);
        auto* out = reinterpret_cast<float*>(items.data());
        convertNumbers(m_stored->read(box, progress).values, out);
        if (factors->scales.size() == 1)
            applyOne(*factors, 0, {out, itemCount(sizes)});
        else
            applyAlong(0, box, blockShape(), *factors, 0, out);
        return Array::owning(dtype, sizes, std::move(items));
    }

    void check(const Box& box, Progress& progress) const override
    {
        m_stored->check(box, progress);
        for (const ValueSourcePtr& part : {m_scaling.scales, m_scaling.zeroPoints}) {
            if (part)
                part->check(wholeBox(part->shape), progress);
        }
    }

    std::shared_ptr<const void> beginPass() const override
    {
        const auto kept = std::make_shared<Pass>(Pass{m_stored->beginPass()});
        const std::scoped_lock lock(m_mutex);
        m_pass = kept;
        return kept;
    }

    Json details() const override
    {
        Json json = m_stored->details();
        json["scales"] = itemCount(m_scaling.scales->shape);
        return json;
    }

    Path file() const override { return m_stored->file(); }

private:
    struct Factors {
        std::vector<float> scales;
        std::vector<float> zeroPoints;
    };

    /// Blocks can have a scale for every few values, which are too many to keep for every tensor.
    struct Pass {
        std::shared_ptr<const void> ofStored;
        std::shared_ptr<const Factors> factors;
    };

    std::shared_ptr<const Factors> loadFactors(const Progress& progress) const
    {
        const auto floatsOf = [&progress](const ValueSource& source) {
            std::vector<float> floats(itemCount(source.shape));
            convertNumbers(source.read(wholeBox(source.shape), progress).values, floats.data());
            return floats;
        };
        const std::scoped_lock lock(m_mutex);
        const std::shared_ptr<Pass> pass = m_pass.lock();
        if (pass && pass->factors)
            return pass->factors;
        const auto factors = std::make_shared<Factors>(Factors{floatsOf(*m_scaling.scales), {0}});
        if (m_scaling.zeroPoints)
            factors->zeroPoints = floatsOf(*m_scaling.zeroPoints);
        factors->zeroPoints.resize(factors->scales.size(), factors->zeroPoints.front());
        if (pass)
            pass->factors = factors;
        return factors;
    }

    /// Of the items that share a scale.
    Shape blockShape() const
    {
        Shape block(shape.size(), 1);
        for (std::size_t axis = 0; m_scaling.blockSize == 0 && axis < shape.size(); ++axis)
            block[axis] = std::max<std::int64_t>(shape[axis], 1);
        block[m_scaling.axis] = std::max<std::int64_t>(m_scaling.blockSize, 1);
        return block;
    }

    static void applyOne(const Factors& factors, std::int64_t index, std::span<float> values)
    {
        const float zeroPoint = factors.zeroPoints[index];
        const float scale = factors.scales[index];
#pragma omp simd
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = (values[i] - zeroPoint) * scale;
    }

    /// Returns the end of the values that it has scaled.
    float* applyAlong(std::size_t axis, const Box& box, const Shape& block, const Factors& factors,
                      std::int64_t outerIndex, float* values) const
    {
        const Extent& extent = box[axis];
        const std::int64_t first = outerIndex * ((shape[axis] - 1) / block[axis] + 1);
        if (axis + 1 < box.size()) {
            for (std::int64_t i = 0; i < extent.count; ++i)
                values = applyAlong(axis + 1, box, block, factors, first + extent.at(i) / block[axis], values);
            return values;
        }
        if (block[axis] >= shape[axis]) {
            applyOne(factors, first, {values, static_cast<std::size_t>(extent.count)});
            return values + extent.count;
        }
        for (std::int64_t i = 0; i < extent.count; ++i) {
            const std::int64_t index = first + (block[axis] == 1 ? extent.at(i) : extent.at(i) / block[axis]);
            values[i] = (values[i] - factors.zeroPoints[index]) * factors.scales[index];
        }
        return values + extent.count;
    }

    ValueSourcePtr m_stored;
    Scaling m_scaling;
    mutable std::mutex m_mutex;
    mutable std::weak_ptr<Pass> m_pass;
};

} // namespace

ValueSourcePtr scaledValues(ValueSourcePtr stored, Scaling scaling)
{
    return std::make_shared<ScaledValues>(std::move(stored), std::move(scaling));
}

ValueSourcePtr listedValues(std::vector<double> values, const Path& file)
{
    const Shape shape = {std::ssize(values)};
    return decodedValues(DType::Float64, shape, file, [shape, values = std::move(values)](const Progress&) {
        return Array{valuesOf<double>(DType::Float64, values), {shape}}.detached();
    });
}

} // namespace tensorscope
