#pragma once

#include "views/common/controls.h"
#include "views/records/column_header.h"

namespace tensorscope {

/// The table of records. Record numbers and pinned columns stay in view, in a second table beside the one that scrolls.
class RecordTablePane : public QWidget {
    Q_OBJECT

public:
    explicit RecordTablePane(RecordSession& session);

    RecordTableModel& model() { return m_model; }
    /// False if the record is not among the rows.
    bool showRecord(RecordNumber number);
    /// Underlines a column; showColumn() also scrolls to it.
    void markColumn(const std::string& name);
    void showColumn(const std::string& name);
    void focusGoTo() { m_goTo->setFocus(); }

    std::uint64_t selectedCount() const;
    /// What picks the selected rows from the session's records; nothing if none is selected. Throws Error if they
    /// are too scattered to list.
    std::optional<RecordSelection> selectedRows() const;
    /// Puts one column of the selected rows on the clipboard, or with no name all that are shown.
    void copy(const std::string& column = {});

Q_SIGNALS:
    void recordChosen(tensorscope::RecordNumber number);
    void columnChosen(const std::string& name);
    /// `name` is empty for the column of numbers.
    void menuRequested(QMenu* menu, const std::string& name, bool isOnCell);

private:
    void setUp(TableView* table);
    void arrangePinned();
    void fitColumns();
    void refreshPlaceholder();
    void goToTyped();
    void goToRandom();
    void addColumnEntries(QMenu* menu, const std::string& name);

    RecordSession& m_session;
    RecordTableModel m_model;
    TableView* m_pinned = new TableView(tr("Pinned columns"));
    TableView* m_table = new TableView(tr("Records"));
    QWidget* m_belowPinned = new QWidget;
    QLineEdit* m_goTo = lineEdit(tr("Go to record"), tr("Go to record"));
    Label* m_note = new Label({}, Tone::Muted);
    std::map<std::string, int> m_widths;
    std::optional<RecordNumber> m_awaited;
    Job m_copyJob;
};

} // namespace tensorscope
