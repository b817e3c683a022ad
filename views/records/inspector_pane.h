#pragma once

#include "model/loader/records/record_session.h"
#include "views/common/tree_view.h"
#include "views/records/value_viewer.h"

namespace tensorscope {

/// One record as a tree, and the chosen value of it at full size.
class InspectorPane : public QWidget {
    Q_OBJECT

public:
    /// It points the session's cursor at the chosen value.
    explicit InspectorPane(RecordSession& session);

private:
    void load();
    void showNone(const QString& title, const QString& remark, const QString& reason);
    void selectColumnNode();
    void choose(const QModelIndex& index);

    RecordSession& m_session;
    TensorCursor& m_cursor;

    std::shared_ptr<const Record> m_record;

    bool m_isFollowing = false; ///< The tree is being made to follow the view.
    bool m_isChoosing = false;  ///< The other way round.
    Label* m_title = (new Label(tr("No record chosen")))->bold();
    Label* m_origin = new Label({}, Tone::Muted);
    TreeView* m_tree = new TreeView(tr("Record"));
    ValueViewer* m_viewer;
    Job m_job;
    Job m_denseJob;
};

} // namespace tensorscope
