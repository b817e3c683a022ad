#pragma once

#include "views/common/controls.h"
#include "views/pane.h"
#include "views/records/column_header.h"

namespace tensorscope {

/// The table of records. Record numbers and pinned columns stay in view, in a second table beside the one that scrolls.
class RecordTablePane : public Pane {
    Q_OBJECT

public:
    explicit RecordTablePane(RecordSession& session);

    std::string command() const override;

private:
    void setUp(TableView* table);
    void connectScrolling();
    void connectSession();
    void fillMenu(QMenu* menu, int column, const QModelIndex& cell);
    void showCurrentRecord();
    /// Underlines it, and scrolls to one that the user has chosen.
    void showSelectedColumn();
    void noteSelectedRows();
    /// Puts one column of the selected rows on the clipboard, or with no name all that are shown.
    void copy(const std::string& column = {});
    void arrangePinned();
    void fitColumns();
    void refreshPlaceholder();
    std::vector<RecordNumber> selectedNumbers() const;
    void goToTyped();
    void goToRandom();
    void addLayoutEntries(QMenu* menu, const std::string& name);

    RecordSession& m_session;
    RecordTableModel m_model;
    TableView* m_pinned = new TableView(tr("Pinned columns"));
    TableView* m_table = new TableView(tr("Records"));
    QWidget* m_belowPinned = new QWidget;
    QLineEdit* m_goTo = lineEdit(tr("Go to record"), tr("Go to record"));
    Label* m_note = new Label({}, Tone::Muted);
    std::map<std::string, int> m_widths;
    std::optional<RecordNumber> m_awaited;
    bool m_isFollowing = false;
    Job m_copyJob;
};

} // namespace tensorscope
