#include "views/records/inspector_pane.h"

#include "model/formats/content/content_kind.h"
#include "views/records/record_menus.h"
#include "views/records/saving_bytes.h"

#include <QScopedValueRollback>
#include <QSplitter>

namespace tensorscope {
namespace {

/// How much a value gains from being seen at full size.
int interestOf(const Array& array)
{
    if (array.dtype() == DType::String && array.values.size > 0)
        return mediaContent(array.values.strings().front()).kind != Content::Kind::Binary ? 3
               : array.values.strings().front().size() > 40                               ? 1
                                                                                          : 0;
    return array.values.size > 8 ? 2 : 0;
}

} // namespace

InspectorPane::InspectorPane(RecordSession& session)
    : m_session(session), m_cursor(session.cursor()), m_viewer(new ValueViewer(m_cursor)), m_job(session.activity()),
      m_denseJob(session.activity())
{
    m_title->setAccessibleName(tr("Record title"));
    m_origin->setContentsMargins(6, 0, 6, 4);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_tree);
    splitter->addWidget(m_viewer);
    splitter->setSizes({1000, 1000});
    stack(this, {row({m_title}), m_origin, Stretched{splitter}});

    connect(m_tree, &TreeView::chosen, this, &InspectorPane::choose);
    connect(m_tree, &TreeView::menuRequested, this, [this](QMenu* menu, const QModelIndex& index) {
        menu->addAction(tr("Copy"), m_tree, &TreeView::copy);
        const auto* value = std::any_cast<Inspected>(&m_tree->tree().nodeAt(index).target);
        if (value)
            addSavingEntries(menu, this, m_session.activity(), value->array, std::to_string(m_record->origin.number));
        if (value && !value->column.empty()) {
            addValueEntries(menu, m_session, value->column, value->array.values);
            addColumnEntries(menu, this, m_session, value->column);
        }
    });
    const RecordResult& current = session.current();
    connect(&current, &Result::changed, this, &InspectorPane::load);
    connect(&session, &RecordSession::depictionChanged, this, &InspectorPane::load);
    connect(&current, &Result::failed, this, [this](const QString& message) {
        showNone(m_session.nameOf(m_session.current().number().value_or(0)), tr("cannot be read"), message);
    });
    connect(&session.rows(), &Result::changed, this, [this] {
        if (m_session.rows().isComplete() && m_session.rows().order().size() == 0)
            showNone(tr("No record chosen"), {}, {});
    });
    session.state().watch(&Place::selected, this, [this] {
        if (m_record && !m_isChoosing)
            selectColumnNode();
    });
}

void InspectorPane::showNone(const QString& title, const QString& remark, const QString& reason)
{
    m_job.cancel();
    m_record.reset();
    m_title->setText(title);
    m_origin->show(remark, Tone::Bad);
    m_tree->showNodes({});
    choose({});
    m_viewer->clear(reason);
}

void InspectorPane::load()
{
    const std::shared_ptr<const Record>& record = m_session.current().record();
    if (!record || record->origin.number != m_session.current().number())
        return;
    const auto work = [record, records = m_session.reading().latest()->records](Job::Context&) {
        return recordTree(record, records->info(), records->info().hints);
    };
    m_job.start(work, [this, record](TreeNode::List nodes) {
        m_record = record;
        const RecordOrigin& origin = m_record->origin;
        m_title->setText(m_session.nameOf(origin.number));
        m_origin->show(
            tr("%1, offset %2")
                .arg(shown(m_session.stored()->info().files[origin.file].file.name()), qs(grouped(origin.offset))),
            Tone::Muted);
        const int scrolled = m_tree->verticalScrollBar()->value();
        m_tree->showNodes(std::move(nodes), m_session.stored()->info().messageJson ? 0 : 200);
        m_tree->verticalScrollBar()->setValue(scrolled);
        selectColumnNode();
    });
}

/// A picture stays in view while small values beside it, such as its boxes, are looked at.
void InspectorPane::selectColumnNode()
{
    TreeModel& tree = m_tree->tree();
    QModelIndex best;
    int bestScore = -1;
    const auto consider = [&](const QModelIndex& parent, const auto& self) -> void {
        for (int row = 0; row < tree.rowCount(parent); ++row) {
            const QModelIndex index = tree.index(row, 0, parent);
            const auto* value = std::any_cast<Inspected>(&tree.nodeAt(index).target);
            if (!value && !parent.isValid())
                self(index, self);
            const int interest = value ? interestOf(value->array) : -1;
            const int score =
                value && value->column == m_session.view().place.selected ? (interest > 0 ? 10 : 5) : 2 * interest;
            if (score > bestScore)
                std::tie(best, bestScore) = std::pair(index, score);
        }
    };
    consider(QModelIndex(), consider);
    const QScopedValueRollback following(m_isFollowing, true);
    if (best.isValid() && best != m_tree->currentIndex())
        m_tree->setCurrentIndex(best);
    else
        choose(best);
}

void InspectorPane::choose(const QModelIndex& index)
{
    const auto* value = std::any_cast<Inspected>(&m_tree->tree().nodeAt(index).target);
    if (!value) {
        m_denseJob.cancel();
        m_viewer->clear(m_record ? shown(m_record->damage) : QString());
        return m_cursor.setTensor(nullptr);
    }
    m_denseJob.start(
        [value = *value](Job::Context&) { return tensorsInMemory({{value.column, asDenseArray(value.array)}}); },
        [this](TensorSetPtr tensors) { m_cursor.setTensor(std::move(tensors)); });
    m_viewer->showValue({m_record, *value, m_session.depiction()});
    if (!m_isFollowing && !value->column.empty()) {
        const QScopedValueRollback choosing(m_isChoosing, true);
        m_session.select(value->column);
    }
}

} // namespace tensorscope
