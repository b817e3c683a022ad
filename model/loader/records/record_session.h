#pragma once

#include "model/analysis/content/annotations.h"
#include "model/loader/records/boxes_result.h"
#include "model/loader/records/findings_result.h"
#include "model/loader/records/log_result.h"
#include "model/loader/records/marks_result.h"
#include "model/loader/records/record_result.h"
#include "model/loader/session.h"

namespace tensorscope {

/// An open data set. Each of its results depends on a part of the view, and on those before it.
class RecordSession : public Session {
    Q_OBJECT

public:
    RecordSession(Source source, const IndexedRecordsPtr& stored, View view, Activity& activity);

    const IndexedRecordsPtr& stored() const { return std::get<IndexedRecordsPtr>(data()); }
    const IndexResult& index() const { return m_index; }
    const ReadingResult& reading() const { return m_reading; }
    const SelectionResult& selection() const { return m_selection; }
    RowsResult& rows() { return m_rows; }
    const RowsResult& rows() const { return m_rows; }
    const StatisticsResult& statistics() const { return m_statistics; }
    ColumnCatalogue& columns() { return m_columns; }
    const ColumnCatalogue& columns() const { return m_columns; }
    const BoxesResult& boxes() const { return m_boxes; }
    FindingsResult& findings() { return m_findings; }
    const FindingsResult& findings() const { return m_findings; }
    const RecordResult& current() const { return m_current; }
    MarksResult& marks() { return m_marks; }
    const MarksResult& marks() const { return m_marks; }
    LogResult& log() { return m_log; }
    const LogResult& log() const { return m_log; }

    /// The records as they were last read, or as they are stored until then.
    const RecordSetInfo& info() const;
    /// With the likeliest three bands, where they lie in several columns and none are chosen.
    Depiction depiction() const;

    /// That of the place, or until there is one the most telling. Empty while none is known.
    const std::string& selectedColumn() const;
    /// The pinned ones first, and none that is hidden or that the search leaves out.
    std::vector<std::string> tableColumns() const;
    /// Whether those are all that the view has, in its order.
    bool areTableColumnsPlain() const;
    void searchColumns(const QString& text);

    /// "Record 3", or of a step "Record 3, step 12".
    QString nameOf(RecordNumber row) const;
    void goToRecord(RecordNumber number);
    void narrowFilter(const std::string& filter);

    Troubles troubles() const override;
    Json details() const override;
    View checkedView() const override { return m_findings.checkedView(); }

Q_SIGNALS:
    /// Decodings, names, boxes or damage: what a record looks like.
    void appearanceChanged();
    /// What is drawn over pictures, or how.
    void depictionChanged();
    void selectedColumnChanged();
    void tableColumnsChanged();

private:
    const std::vector<std::string>& columnsOfView() const;
    void takeNumbering();
    void findAnnotations();
    void takeAssignments();
    void takeStatistics();
    void dropAbsentSelection();

    ReadingResult m_reading;
    IndexResult m_index;
    SelectionResult m_selection;
    RowsResult m_rows;
    StatisticsResult m_statistics;
    ColumnCatalogue m_columns;
    BoxesResult m_boxes;
    FindingsResult m_findings;
    RecordResult m_current;
    LogResult m_log;
    MarksResult m_marks;
    std::vector<std::string> m_computed; ///< The columns that only the view has given the catalogue.
    bool m_hasRowsOfSteps = false;
    AnnotationColumns m_annotations;
    std::vector<std::string> m_likeliestColours;
    std::string m_suggestedColumn;
    QString m_columnSearch;
};

} // namespace tensorscope
