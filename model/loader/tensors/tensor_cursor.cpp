#include "model/loader/tensors/tensor_cursor.h"

#include "model/analysis/tensors/tensor_statistics.h"
#include "model/loader/qt_text.h"
#include "model/query/slice.h"

namespace tensorscope {

TensorCursor::TensorCursor(Activity& activity) : m_activity(activity) {}

void TensorCursor::setTensor(TensorSetPtr tensors, TensorId id)
{
    const bool keepsView = m_tensors && tensors && tensors->tensor(id).shape == tensor().shape;
    m_tensors = std::move(tensors);
    m_id = id;
    m_trust = m_tensors ? Trust::NotYetChecked : Trust::Intact;
    m_verifyJob.cancel();
    if (!keepsView)
        m_sliceText.clear();
    if (!m_tensors)
        return applySlice({});
    m_verifyJob.start([tensors = m_tensors, id](Job::Context& job) { return tensors->verify(id, job.progress); },
                      [this](const std::optional<Problem>& problem) {
                          m_trust = problem ? Trust::Damaged : Trust::Intact;
                          m_damage = problem ? shown(problem->message) : QString();
                          if (problem)
                              updatePlane();
                          Q_EMIT trustChanged();
                      });
    applySlice(tensorscope::sliced(Derivation::whole(*m_tensors, id), m_sliceText));
    Q_EMIT trustChanged();
}

void TensorCursor::setSlice(const std::string& text)
{
    if (!m_tensors || text == m_sliceText)
        return;
    Derivation slice = tensorscope::sliced(Derivation::whole(*m_tensors, m_id), text);
    m_sliceText = text;
    applySlice(std::move(slice));
}

TensorSetPtr TensorCursor::sliced() const
{
    return deriveTensors(m_tensors, {m_slice});
}

void TensorCursor::applySlice(Derivation slice)
{
    const Shape shape = slice.shape();
    if (shape != m_slice.shape() || shape.size() != m_position.size()) {
        m_position.assign(shape.size(), 0);
        // The last two axes, except that a picture's channels are stepped through.
        const std::size_t channels = shape.size() >= 3 && shape.back() <= 4 && shape[shape.size() - 3] > 4 ? 1 : 0;
        m_rowAxis = std::max<std::size_t>(shape.size(), 2) - 2 - channels;
        m_columnAxis = m_rowAxis + 1;
    }
    m_slice = std::move(slice);
    m_marked.reset();
    m_searchFrom = 0;
    m_searchJob.cancel();
    updatePlane();
    Q_EMIT sliceChanged();
}

void TensorCursor::setAxes(std::size_t rows, std::size_t columns)
{
    m_rowAxis = rows;
    m_columnAxis = columns;
    updatePlane();
}

void TensorCursor::setPosition(std::size_t axis, std::int64_t index)
{
    m_position[axis] = index;
    updatePlane();
}

void TensorCursor::updatePlane()
{
    m_focus.reset();
    m_plane = nullptr;
    if (m_tensors && m_trust != Trust::Damaged && itemCount(m_slice.shape()) > 0) {
        m_planeDerivation = m_slice;
        for (std::size_t axis = 0; axis < m_position.size(); ++axis) {
            if (const std::size_t own = m_slice.axes[axis];
                axis != m_rowAxis && axis != m_columnAxis && own != Derivation::newAxis)
                m_planeDerivation.box[own] = m_slice.box[own].narrowed({m_position[axis], 1});
        }
        const auto sourceAxis = [this](std::size_t axis) {
            return axis < m_slice.axes.size() ? m_slice.axes[axis] : Derivation::newAxis;
        };
        m_planeDerivation.axes = {sourceAxis(m_rowAxis), sourceAxis(m_columnAxis)};
        m_plane = deriveTensors(m_tensors, {m_planeDerivation});
    }
    Q_EMIT planeChanged();
}

QString TensorCursor::reasonForNoPlane() const
{
    if (m_trust == Trust::Damaged)
        return tr("This tensor is damaged, so its values are not shown: %1").arg(m_damage);
    return m_tensors ? tr("There are no values.") : tr("Choose a tensor, or a cell with a list of values.");
}

std::int64_t TensorCursor::labelAlong(std::size_t side, std::int64_t position) const
{
    const std::size_t axis = m_planeDerivation.axes[side];
    return axis == Derivation::newAxis ? 0 : m_planeDerivation.box[axis].at(position);
}

void TensorCursor::setRowNames(std::shared_ptr<const IdNames> names)
{
    m_rowNames = std::move(names);
    Q_EMIT rowNamesChanged();
}

QString TensorCursor::nameOfRow(std::int64_t index) const
{
    const std::string* name = m_rowNames ? m_rowNames->find(index) : nullptr;
    return name ? shown(*name, 20) : QString();
}

QString TensorCursor::titleAlong(std::size_t side, std::int64_t position) const
{
    const std::int64_t index = labelAlong(side, position);
    const QString name = m_planeDerivation.axes[side] == 0 ? nameOfRow(index) : QString();
    return name.isEmpty() ? qs(grouped(index)) : name + "  " + qs(grouped(index));
}

void TensorCursor::markLines(TensorLines lines)
{
    setSlice({});
    if (lines.axis == 0)
        setAxes(0, 1);
    else
        setAxes(lines.axis - 1, lines.axis);
    Shape first(m_position.size());
    first[lines.axis] = lines.indices.front();
    m_marked = std::move(lines);
    jumpTo(first);
}

std::span<const std::int64_t> TensorCursor::markedAlong(std::size_t side) const
{
    if (!m_marked || m_marked->axis != (side == 0 ? m_rowAxis : m_columnAxis))
        return {};
    return m_marked->indices;
}

void TensorCursor::jumpTo(const Shape& position)
{
    const auto along = [&position](std::size_t axis) { return axis < position.size() ? position[axis] : 0; };
    Shape plane = position;
    for (const std::size_t axis : {m_rowAxis, m_columnAxis}) {
        if (axis < plane.size())
            plane[axis] = m_position[axis];
    }
    if (m_position != plane) {
        m_position = plane;
        updatePlane();
    }
    m_focus.emplace(along(m_rowAxis), along(m_columnAxis));
    Q_EMIT jumped();
}

void TensorCursor::seek(Landmark landmark)
{
    if (!m_plane || !isNumeric(tensor().dtype))
        return;
    const auto work = [tensors = sliced(), landmark,
                       from = m_searchFrom](Job::Context& job) -> std::optional<std::uint64_t> {
        if (landmark == Landmark::NextNonFinite)
            return findItem(*tensors, 0, {}, from, job.progress);
        job.progress.begin(tensors->tensor(0).bytes);
        const NumberFigures figures = summariseTensor(*tensors, 0, {.hasDistribution = false}, job.progress)
                                          .summary.numbers.value_or(NumberFigures());
        return findItem(*tensors, 0, {Sought::Kind::Value, landmark == Landmark::Minimum ? figures.min : figures.max},
                        0, job.progress);
    };
    m_searchJob.start(work, [this](std::optional<std::uint64_t> found) {
        m_marked.reset();
        if (!found) {
            Q_EMIT notFound();
            return;
        }
        m_searchFrom = *found + 1;
        jumpTo(unravel(*found, slicedShape()));
    });
}

} // namespace tensorscope
