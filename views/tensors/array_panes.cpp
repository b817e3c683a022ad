#include "model/loader/records/record_session.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/pane.h"
#include "views/tensors/heatmap_view.h"
#include "views/tensors/values_view.h"

namespace tensorscope {
namespace {

/// The current tensor, in a `Widget` that shows a cursor.
template <typename Widget>
class TensorArrayPane final : public Pane {
public:
    explicit TensorArrayPane(TensorSession& session) : m_session(session)
    {
        stack(this, {new Widget(session.cursor())});
    }

    std::string command() const override { return commandFor("cat", m_session.viewOfCursor()).text(); }

private:
    TensorSession& m_session;
};

/// The same for a value of the current record. It appears once a record has had a long one.
template <typename Widget>
class CellArrayPane final : public Pane {
public:
    explicit CellArrayPane(RecordSession& session) : m_session(session)
    {
        stack(this, {new Widget(session.cursor())});
        connect(&session.current(), &Result::changed, this, [this] {
            const auto isLong = [](const NamedArray& cell) { return cell.array.values.size > 8; };
            m_hasMetLongValue |= std::ranges::any_of(m_session.current().record()->cells, isLong);
            Q_EMIT tabChanged();
        });
    }

    bool isUseful() const override { return m_hasMetLongValue; }

    std::string command() const override
    {
        View view = partOf(m_session.view(), openingParts.with({ViewPart::Reading}));
        const RecordNumber number = m_session.current().number().value_or(0);
        view.keepRows({number, number + 1});
        if (const TensorCursor& cursor = m_session.cursor(); cursor.hasTensor() && !cursor.tensor().name.empty())
            view.columns = {cursor.tensor().name};
        return commandFor("cat", view).text();
    }

private:
    RecordSession& m_session;
    bool m_hasMetLongValue = false;
};

const PaneRegistration<TensorArrayPane<ValuesView>, TensorSession>
    valuesTensorPane({"values", QT_TRANSLATE_NOOP("Pane", "Values"), 50, bothDocks});
const PaneRegistration<TensorArrayPane<HeatmapView>, TensorSession>
    heatmapTensorPane({"heatmap", QT_TRANSLATE_NOOP("Pane", "Heatmap"), 60, bothDocks});
const PaneRegistration<CellArrayPane<ValuesView>, RecordSession>
    valuesRecordPane({"values", QT_TRANSLATE_NOOP("Pane", "Values"), 50, bothDocks});
const PaneRegistration<CellArrayPane<HeatmapView>, RecordSession>
    heatmapRecordPane({"heatmap", QT_TRANSLATE_NOOP("Pane", "Heatmap"), 60, bothDocks});

} // namespace

} // namespace tensorscope
