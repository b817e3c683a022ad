#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/loader/job.h"
#include "model/loader/row_order.h"
#include "model/query/record_selection.h"
#include "model/query/record_sort.h"

#include <QTimer>

#include <absl/container/flat_hash_set.h>

namespace tensorscope {

/// An open data set as the window sees it: how it is being read and filtered, and all that has been found out so far.
/// Its getters never touch a file.
class RecordSession : public QObject {
    Q_OBJECT

public:
    /// How the user has chosen to read the records.
    struct Reading {
        std::vector<Decoding> decodings;
        std::vector<NameFile> names;
        ColumnHints hints;
        std::shared_ptr<const ParserSchema> schema;
        std::optional<BoxColumns> boxes;
        bool areBoxesChosen = false;
        std::optional<SortKey> sortKey;
    };

    RecordSession(RecordSetPtr stored, Activity& activity);

    Reading reading() const;
    /// Takes over from the session that had these files before they changed.
    void adopt(Reading reading);
    /// Takes from another split the names of those columns that have none here.
    void shareNames(const Reading& reading);

    Activity& activity() const { return m_activity; }
    const RecordSetPtr& stored() const { return m_stored; }
    /// With columns decoded.
    const RecordSetPtr& records() const { return m_decoded; }
    /// Decoded and filtered. Null until the filter is ready.
    const RecordSetPtr& visible() const { return m_visible; }

    const RecordSelection& selection() const { return m_selection; }
    /// `where` must parse.
    void setFilter(const std::string& where);
    /// Nothing shows the column as it is stored.
    void setDecoding(const std::string& column, const std::optional<Decoding>& decoding);
    void loadNames(const NameFile& file);
    void loadSchema(const Path& path);
    void setBoxes(const std::optional<BoxColumns>& boxes);
    void setSort(const std::optional<SortKey>& key);
    const std::optional<SortKey>& sortKey() const { return m_sortKey; }
    const ColumnHints& hints() const { return m_hints; }
    const std::optional<BoxColumns>& boxes() const { return m_boxes; }

    const IndexState& index() const { return m_index; }
    const RowOrder& rows() const { return m_rows; }
    bool areRowsComplete() const;
    /// In the order in which they were met.
    const std::vector<std::string>& columns() const { return m_columns; }
    bool areColumnsComplete() const { return m_areColumnsComplete; }
    void noteColumns(std::vector<std::string> names);

    /// Of the visible records. Never null.
    const std::shared_ptr<const RecordStatistics>& statistics() const { return m_statistics; }
    /// In the type that most records give it; null if it has not been met.
    const ColumnStatistics* statisticsOf(std::string_view column) const;

    const std::vector<Problem>& problems() const { return m_problems; }
    /// Of all records, whatever the filter. Null until they have been checked.
    const std::shared_ptr<const std::vector<Finding>>& findings() const { return m_findings; }
    bool isChecking() const { return m_checkJob.isRunning(); }
    void check();

    /// Whether the user has stopped work that resume() would take up again.
    bool isPaused() const { return m_isPaused; }
    void resume();

Q_SIGNALS:
    void rowsReset();
    void rowsAdded();
    void columnsAdded();
    /// Decodings, names or boxes: what a record looks like.
    void appearanceChanged();
    void visibleChanged();
    void statisticsChanged();
    void problemsChanged();
    void stateChanged();

private:
    void startIndexing();
    void pollIndex();
    void setNames(const NameFile& file, std::shared_ptr<const IdNames> names);
    void takeOfferedNames();
    void applyDecodings();
    void reselect();
    void findHits();
    void summarise();
    void takeStatistics(RecordStatistics statistics);
    void sort();
    void setRows(RowOrder rows, bool onlyGrew);
    void forgetFindings();
    void checkIfCheap();
    bool showsAllInOrder() const { return m_selection.where.empty() && !m_rows.isSorted(); }

    Activity& m_activity;
    RecordSetPtr m_stored;
    RecordSetPtr m_decoded;
    RecordSetPtr m_visible;
    RecordSelection m_selection;
    std::optional<SortKey> m_sortKey;
    ColumnHints m_hints;
    std::map<std::string, std::pair<NameFile, std::shared_ptr<const IdNames>>> m_offeredNames;
    std::shared_ptr<const ParserSchema> m_schema;
    std::optional<BoxColumns> m_boxes;
    bool m_areBoxesChosen = false;

    IndexState m_index;
    RowOrder m_rows;
    std::vector<std::string> m_columns;
    absl::flat_hash_set<std::string> m_knownColumns;
    bool m_areColumnsComplete = false;
    std::shared_ptr<const RecordStatistics> m_statistics = std::make_shared<RecordStatistics>();
    absl::flat_hash_map<std::string_view, const ColumnStatistics*> m_statisticsByName;
    std::vector<Problem> m_problems;
    bool m_arePayloadsChecked = false;
    std::shared_ptr<const std::vector<Finding>> m_findings;
    bool m_areHitsComplete = false;
    bool m_isPaused = false;

    QTimer m_indexTimer;
    Job m_indexJob{m_activity, tr("Indexing")};
    Job m_selectJob{m_activity, tr("Preparing")};
    Job m_hitsJob{m_activity, tr("Filtering")};
    Job m_statisticsJob{m_activity, tr("Summarising")};
    Job m_sortJob{m_activity, tr("Sorting")};
    Job m_checkJob{m_activity, tr("Checking")};
    Job m_decodingJob{m_activity};
    Job m_namesJob{m_activity};
    Job m_schemaJob{m_activity};
};

} // namespace tensorscope
