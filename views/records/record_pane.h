#pragma once

#include "model/loader/records/record_session.h"
#include "views/common/controls.h"
#include "views/pane.h"

namespace tensorscope {

/// A pane for one record at full size. The arrow keys page through the rows.
class RecordPane : public LazyPane {
    Q_OBJECT

public:
    /// From the first record that suits it until the records are read in another way.
    bool isUseful() const override { return m_isUseful; }
    std::string command() const override;

protected:
    RecordPane(RecordSession& session, const QString& name);

    RecordSession& session() const { return m_session; }
    const Place& place() const { return m_session.view().place; }
    /// The way to other records and the mark, with the pane's own controls before and after them.
    QLayout* recordBar(std::initializer_list<QWidget*> before, std::initializer_list<QWidget*> after = {});
    /// Of the record that is shown.
    View viewOfRecord() const;

    virtual bool suits(const Record& record) const = 0;
    /// It is intact.
    virtual void showRecord(const std::shared_ptr<const Record>& record) = 0;
    virtual void showNothing(const QString& reason) = 0;

    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void load() override;
    void takeRecord();
    void step(std::int64_t rows);
    void showTitle();

    RecordSession& m_session;
    std::optional<RecordNumber> m_shown;
    bool m_isUseful = false;
    bool m_isReadAnew = false;
    Label* m_title = (new Label)->bold();
};

} // namespace tensorscope
