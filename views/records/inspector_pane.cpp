#include "views/records/inspector_pane.h"

#include "model/analysis/content/content_kind.h"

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

InspectorPane::InspectorPane(RecordSession& session, TensorCursor& cursor)
    : m_session(session), m_cursor(cursor), m_viewer(new ValueViewer(cursor)), m_job(session.activity()),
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
        if (const auto* value = std::any_cast<Inspected>(&m_tree->tree().nodeAt(index).target);
            value && !value->column.empty())
            Q_EMIT menuRequested(menu, *value);
    });
    connect(&session, &RecordSession::appearanceChanged, this, &InspectorPane::load);
    connect(&m_job, &Job::failed, this, [this](const QString& message) {
        m_record.reset(); // The one before must not pass for this.
        m_title->setText(tr("Record %1").arg(qs(grouped(m_number.value_or(0)))));
        m_origin->show(tr("cannot be read"), Tone::Bad);
        m_tree->showNodes({});
        choose({});
        m_viewer->clear(message);
    });
}

void InspectorPane::showRecord(RecordNumber number)
{
    if (std::exchange(m_number, number) != number)
        load();
}

void InspectorPane::showColumn(const std::string& name)
{
    if (std::exchange(m_column, name) != name && m_record)
        selectColumnNode();
}

void InspectorPane::load()
{
    if (!m_number)
        return;
    const auto work = [records = m_session.records(), number = *m_number,
                       hints = m_session.hints()](Job::Context& job) {
        const auto record = std::make_shared<const Record>(readRecord(*records, number, job.progress));
        return std::pair(record, recordTree(record, records->info(), hints));
    };
    m_job.start(work, [this](std::pair<std::shared_ptr<const Record>, TreeNode::List> loaded) {
        discard(std::exchange(m_record, loaded.first));
        const RecordOrigin& origin = m_record->origin;
        m_title->setText(tr("Record %1").arg(qs(grouped(origin.number))));
        m_origin->show(
            tr("%1, offset %2")
                .arg(shown(m_session.stored()->info().files[origin.file].file.name()), qs(grouped(origin.offset))),
            Tone::Muted);
        const int scrolled = m_tree->verticalScrollBar()->value();
        m_tree->showNodes(std::move(loaded.second), m_session.stored()->info().messageJson ? 0 : 200);
        m_tree->verticalScrollBar()->setValue(scrolled);
        selectColumnNode();
        Q_EMIT recordLoaded();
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
            const int score = value && value->column == m_column ? (interest > 0 ? 10 : 5) : 2 * interest;
            if (score > bestScore)
                std::tie(best, bestScore) = std::pair(index, score);
        }
    };
    consider(QModelIndex(), consider);
    const QScopedValueRollback following(m_isFollowing, true);
    best.isValid() ? m_tree->setCurrentIndex(best) : choose(best);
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
    m_viewer->showValue({m_record, *value, m_session.hints(), m_session.boxes()});
    if (!m_isFollowing && !value->column.empty()) {
        m_column = value->column;
        Q_EMIT columnChosen(value->column);
    }
}

} // namespace tensorscope
