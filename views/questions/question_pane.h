#pragma once

#include "model/loader/records/record_session.h"
#include "views/common/controls.h"
#include "views/pane.h"
#include "views/records/column_box.h"

namespace tensorscope {

/// A pane that answers a question about the selected records, and again whenever they or the question change.
class QuestionPane : public LazyPane {
    Q_OBJECT

public:
    static bool suits(const RecordSession& session) { return !isLog(session.stored()->info()); }

protected:
    /// What the work on another thread goes by.
    struct Asking {
        std::shared_ptr<const RecordReading> reading;
        View view;
        SelectionOptions options;
    };

    QuestionPane(RecordSession& session, const QString& workTitle);

    RecordSession& session() const { return m_session; }
    const Place& place() const { return m_session.view().place; }
    Job& job() { return m_job; }
    /// Keeps the two alike, and asks again when they change.
    ColumnBox* bound(ColumnBox* box, std::string Place::* member);

    /// The column that is chosen as vectors, or else the first that looks like embeddings. Empty if there is none.
    std::string vectorColumn() const;
    /// Drops the answer, and shows this in its place.
    virtual void showNothing(const QString& reason) = 0;
    virtual void ask(const Asking& asking) = 0;

private:
    void load() override;

    RecordSession& m_session;
    Job m_job;
};

} // namespace tensorscope
