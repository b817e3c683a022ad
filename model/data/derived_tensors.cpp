#include "model/data/derived_tensors.h"

#include "model/data/numbers.h"

#include <numeric>

namespace tensorscope {
namespace {

class DerivedTensorSet final : public TensorSet {
public:
    DerivedTensorSet(TensorSetPtr source, std::vector<Derivation> derivations)
        : m_source(std::move(source)), m_derivations(std::move(derivations))
    {
        const TensorSetInfo& base = m_source->info();
        m_info = {base.format,   base.path,     base.files,        base.otherInputs, base.metadata,
                  base.warnings, base.problems, base.hasChecksums, base.step,        base.readGraph};
        m_info.config = base.config;
        const auto isTurned = [](const Derivation& each) { return !std::ranges::is_sorted(each.axes); };
        m_info.kernelOrder = std::ranges::any_of(m_derivations, isTurned) ? KernelOrder::Unknown : base.kernelOrder;
        for (const Derivation& derivation : m_derivations) {
            TensorInfo& tensor = m_info.tensors.emplace_back(m_source->tensor(derivation.source));
            if (tensor.name != derivation.name) {
                tensor.originalName = std::exchange(tensor.name, derivation.name);
                tensor.readableName.clear();
                tensor.placeInModel.clear();
            }
            tensor.shape = derivation.shape();
            if (isNumeric(tensor.dtype) && tensor.items() != m_source->tensor(derivation.source).items()) {
                const std::uint64_t bytes = tensor.items() * widthOf(tensor.dtype);
                const double share =
                    static_cast<double>(bytes) / static_cast<double>(std::max<std::uint64_t>(tensor.bytes, 1));
                tensor.storedBytes = static_cast<std::uint64_t>(share * static_cast<double>(tensor.storedBytes));
                tensor.bytes = bytes;
            }
        }
    }

    const TensorSetInfo& info() const override { return m_info; }

    Array read(TensorId id, const Box& box, const Progress& progress) const override
    {
        const Derivation& derivation = m_derivations[id];
        const Box inSource = derivation.sourceBox(box);
        std::vector<std::size_t> order = derivation.axes;
        std::erase(order, Derivation::newAxis);
        Array array = m_source->read(derivation.source, inSource, progress);
        if (!std::ranges::is_sorted(order)) {
            for (std::size_t axis = 0; axis < inSource.size(); ++axis) {
                if (std::ranges::count(order, axis) == 0)
                    order.push_back(axis);
            }
            array = transposeArray(array, order);
        }
        array.layout.shape = shapeOf(box);
        return array;
    }

    std::optional<Problem> verify(TensorId id, Progress& progress) const override
    {
        return verifyPart(id, wholeBox(tensor(id).shape), progress);
    }
    std::optional<Problem> verifyPart(TensorId id, const Box& box, Progress& progress) const override
    {
        return m_source->verifyPart(m_derivations[id].source, m_derivations[id].sourceBox(box), progress);
    }
    /// Slices are not worth reading all of a file for.
    std::vector<Problem> verifyFiles(Progress& progress) const override
    {
        const auto isWhole = [this](const Derivation& each) {
            return itemCount(each.shape()) == m_source->tensor(each.source).items();
        };
        return std::ranges::any_of(m_derivations, isWhole) ? m_source->verifyFiles(progress) : std::vector<Problem>();
    }
    std::shared_ptr<const void> beginPass(TensorId id) const override
    {
        return m_source->beginPass(m_derivations[id].source);
    }
    std::optional<Problem> evidentProblem(TensorId id) const override
    {
        return m_source->evidentProblem(m_derivations[id].source);
    }

    std::optional<std::uint32_t> checksumOfValues(TensorId id) const override
    {
        return isUnchanged(id) ? m_source->checksumOfValues(m_derivations[id].source) : std::nullopt;
    }
    std::optional<OpaqueBytes> opaqueBytes(TensorId id, const Progress& progress) const override
    {
        return isUnchanged(id) ? m_source->opaqueBytes(m_derivations[id].source, progress) : std::nullopt;
    }
    std::uint64_t chunkBytes(TensorId id) const override
    {
        const Derivation& derivation = m_derivations[id];
        return std::ranges::is_sorted(derivation.axes) ? m_source->chunkBytes(derivation.source) : 16 * MiB;
    }
    Json details(TensorId id) const override { return m_source->details(m_derivations[id].source); }

private:
    bool isUnchanged(TensorId id) const
    {
        const Derivation& derivation = m_derivations[id];
        return std::ranges::is_sorted(derivation.axes) &&
               derivation.box == wholeBox(m_source->tensor(derivation.source).shape);
    }

    TensorSetPtr m_source;
    std::vector<Derivation> m_derivations;
    TensorSetInfo m_info;
};

class DifferenceTensorSet final : public TensorSet {
public:
    DifferenceTensorSet(TensorSetPtr a, TensorId inA, TensorSetPtr b, TensorId inB)
        : m_a(std::move(a)), m_b(std::move(b)), m_inA(inA), m_inB(inB)
    {
        const TensorInfo& tensor = m_a->tensor(inA);
        m_info.tensors.push_back({"A − B", DType::Float64, tensor.shape, tensor.items() * sizeof(double)});
    }

    const TensorSetInfo& info() const override { return m_info; }

    Array read(TensorId /*id*/, const Box& box, const Progress& progress) const override
    {
        const Array a = m_a->read(m_inA, box, progress);
        const Array b = m_b->read(m_inB, box, progress);
        Buffer items(a.values.size * sizeof(double));
        auto* out = reinterpret_cast<double*>(items.data());
        if (isFloat(a.dtype()) && isFloat(b.dtype())) {
            convertNumbers(a.values, out);
            forEachBlock<double>(b.values, [&out](auto block) {
                out = std::transform(out, out + block.size(), block.begin(), out, std::minus());
            });
        } else {
            for (std::size_t i = 0; i < a.values.size; ++i)
                out[i] = static_cast<double>(numberAt(a.values, i) - numberAt(b.values, i));
        }
        return Array::owning(DType::Float64, shapeOf(box), std::move(items));
    }

    std::optional<Problem> verify(TensorId /*id*/, Progress& progress) const override
    {
        const std::optional<Problem> problem = m_a->verify(m_inA, progress);
        return problem ? problem : m_b->verify(m_inB, progress);
    }

    std::shared_ptr<const void> beginPass(TensorId /*id*/) const override
    {
        using Hold = std::shared_ptr<const void>;
        const std::pair holds(m_a->beginPass(m_inA), m_b->beginPass(m_inB));
        return holds.first || holds.second ? std::make_shared<std::pair<Hold, Hold>>(holds) : nullptr;
    }

private:
    TensorSetPtr m_a;
    TensorSetPtr m_b;
    TensorId m_inA;
    TensorId m_inB;
    TensorSetInfo m_info;
};

} // namespace

Derivation Derivation::whole(const TensorSet& tensors, TensorId id)
{
    const TensorInfo& tensor = tensors.tensor(id);
    Derivation derivation{id, tensor.name, wholeBox(tensor.shape), std::vector<std::size_t>(tensor.shape.size())};
    std::iota(derivation.axes.begin(), derivation.axes.end(), std::size_t{0});
    return derivation;
}

Shape Derivation::shape() const
{
    Shape sizes;
    for (const std::size_t axis : axes)
        sizes.push_back(axis == newAxis ? 1 : box[axis].count);
    return sizes;
}

Shape Derivation::sourcePosition(const Shape& position) const
{
    Shape inSource;
    for (const Extent& extent : box)
        inSource.push_back(extent.start);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes[axis] != newAxis)
            inSource[axes[axis]] = box[axes[axis]].at(position[axis]);
    }
    return inSource;
}

Box Derivation::sourceBox(const Box& part) const
{
    Box inSource = box;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes[axis] != newAxis)
            inSource[axes[axis]] = box[axes[axis]].narrowed(part[axis]);
    }
    return inSource;
}

TensorSetPtr deriveTensors(TensorSetPtr source, std::vector<Derivation> derivations)
{
    return std::make_shared<DerivedTensorSet>(std::move(source), std::move(derivations));
}

TensorSetPtr tensorDifference(TensorSetPtr a, TensorId inA, TensorSetPtr b, TensorId inB)
{
    return std::make_shared<DifferenceTensorSet>(std::move(a), inA, std::move(b), inB);
}

} // namespace tensorscope
