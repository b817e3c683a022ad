#pragma once

#include "model/loader/record_session.h"
#include "views/common/tree_view.h"
#include "views/records/value_viewer.h"

namespace tensorscope {

/// One record as a tree, and the chosen value of it at full size.
class InspectorPane : public QWidget {
    Q_OBJECT

public:
    /// It points `cursor` at the chosen value.
    InspectorPane(RecordSession& session, TensorCursor& cursor);

    void showRecord(RecordNumber number);
    void showColumn(const std::string& name);
    /// Null until one has been read.
    const std::shared_ptr<const Record>& record() const { return m_record; }

Q_SIGNALS:
    void recordLoaded();
    void columnChosen(const std::string& name);
    void menuRequested(QMenu* menu, const tensorscope::Inspected& value);

private:
    void load();
    void selectColumnNode();
    void choose(const QModelIndex& index);

    RecordSession& m_session;
    TensorCursor& m_cursor;
    std::optional<RecordNumber> m_number;
    std::shared_ptr<const Record> m_record;
    std::string m_column;
    bool m_isFollowing = false;
    Label* m_title = (new Label(tr("No record chosen")))->bold();
    Label* m_origin = new Label({}, Tone::Muted);
    TreeView* m_tree = new TreeView(tr("Record"));
    ValueViewer* m_viewer;
    Job m_job;
    Job m_denseJob;
};

} // namespace tensorscope
