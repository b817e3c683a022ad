#pragma once

#include "model/analysis/checks/finding.h"
#include "model/analysis/tensors/tensor_search.h"
#include "model/data/derived_tensors.h"
#include "model/data/record_set.h"
#include "model/loader/job.h"

namespace tensorscope {

/// The tensor that is being looked at, the slice of it, and the plane of that slice which a table or a heatmap shows.
class TensorCursor : public QObject {
    Q_OBJECT

public:
    enum class Trust : std::uint8_t { NotYetChecked, Intact, Damaged };
    enum class Landmark : std::uint8_t { Minimum, Maximum, NextNonFinite };

    explicit TensorCursor(Activity& activity);

    Activity& activity() const { return m_activity; }
    /// Null `tensors` clears it. A tensor of the same shape as the last keeps the slice and the plane.
    void setTensor(TensorSetPtr tensors, TensorId id = 0);
    bool hasTensor() const { return m_tensors != nullptr; }
    const TensorInfo& tensor() const { return m_tensors->tensor(m_id); }
    Trust trust() const { return m_trust; }

    const std::string& slice() const { return m_sliceText; }
    /// Throws Error, and changes nothing, if it does not fit the tensor.
    void setSlice(const std::string& text);
    /// A set whose only tensor is the slice.
    TensorSetPtr sliced() const;
    Shape slicedShape() const { return m_slice.shape(); }

    std::size_t rowAxis() const { return m_rowAxis; }
    std::size_t columnAxis() const { return m_columnAxis; }
    void setAxes(std::size_t rows, std::size_t columns);
    /// The plane's position along the other axes.
    const Shape& position() const { return m_position; }
    void setPosition(std::size_t axis, std::int64_t index);
    /// A set whose only tensor is the plane. It always has rank 2: a vector is one column.
    const TensorSetPtr& plane() const { return m_plane; }
    /// Why plane() is null.
    QString reasonForNoPlane() const;
    /// Where a cell of the plane is in the whole tensor.
    Shape indexOf(std::int64_t row, std::int64_t column) const
    {
        return m_planeDerivation.sourcePosition({row, column});
    }

    /// The index in the whole tensor of a row (side 0) or a column (side 1) of the plane.
    std::int64_t labelAlong(std::size_t side, std::int64_t position) const;

    /// Names the positions along the tensor's first axis.
    void setRowNames(std::shared_ptr<const IdNames> names);
    /// Empty if it has none.
    QString nameOfRow(std::int64_t index) const;
    /// As labelAlong(), with the name that it may have.
    QString titleAlong(std::size_t side, std::int64_t position) const;

    /// Turns the plane so that these lines of the whole tensor are in it, and jumps to the first. They stay marked
    /// until the tensor or the slice changes.
    void markLines(TensorLines lines);
    /// The marked rows (side 0) or columns (side 1) of the plane.
    std::span<const std::int64_t> markedAlong(std::size_t side) const;

    /// The cell that was last jumped to, as row and column.
    const std::optional<std::pair<std::int64_t, std::int64_t>>& focus() const { return m_focus; }
    /// Jumps to a position in the slice.
    void jumpTo(const Shape& position);
    void seek(Landmark landmark);

Q_SIGNALS:
    void sliceChanged();
    void planeChanged();
    void trustChanged();
    void jumped();
    void notFound();
    void rowNamesChanged();

private:
    void applySlice(Derivation slice);
    void updatePlane();

    Activity& m_activity;
    TensorSetPtr m_tensors;
    TensorId m_id = 0;
    Trust m_trust = Trust::Intact;
    QString m_damage;
    std::string m_sliceText;
    Derivation m_slice;
    std::size_t m_rowAxis = 0;
    std::size_t m_columnAxis = 1;
    Shape m_position;
    Derivation m_planeDerivation;
    TensorSetPtr m_plane;
    std::optional<std::pair<std::int64_t, std::int64_t>> m_focus;
    std::optional<TensorLines> m_marked;
    std::shared_ptr<const IdNames> m_rowNames;
    std::uint64_t m_searchFrom = 0;
    Job m_verifyJob{m_activity};
    Job m_searchJob{m_activity, tr("Searching")};
};

} // namespace tensorscope
