#include "model/loader/record_session.h"

#include "model/analysis/records/decoding_guesses.h"
#include "model/analysis/throttle.h"
#include "model/formats/id_names/id_names.h"

namespace tensorscope {

RecordSession::RecordSession(RecordSetPtr stored, Activity& activity)
    : m_activity(activity), m_stored(std::move(stored)),
      m_decoded(decodeColumns(m_stored, m_stored->info().describedDecodings)), m_hints(m_stored->info().hints),
      m_problems(m_stored->info().problems)
{
    connect(&m_indexTimer, &QTimer::timeout, this, &RecordSession::pollIndex);
    for (const Job* job : {&m_indexJob, &m_selectJob, &m_hitsJob, &m_statisticsJob, &m_sortJob, &m_checkJob}) {
        connect(job, &Job::stoppedByUser, this, [this, job] {
            m_isPaused |= job != &m_checkJob;
            Q_EMIT problemsChanged();
            Q_EMIT stateChanged();
        });
    }
    startIndexing();
    m_decodingJob.start([records = m_stored](Job::Context& job) { return evidentDecodings(*records, job.progress); },
                        [this](const std::vector<Decoding>& evident) {
                            for (const Decoding& decoding : evident) {
                                if (std::ranges::count(m_selection.decodings, decoding.column, &Decoding::column) == 0)
                                    m_selection.decodings.push_back(decoding);
                            }
                            evident.empty() ? reselect() : applyDecodings();
                        });
}

RecordSession::Reading RecordSession::reading() const
{
    return {m_selection.decodings, m_selection.names, m_hints, m_schema, m_boxes, m_areBoxesChosen, m_sortKey};
}

void RecordSession::adopt(Reading reading)
{
    m_selection.decodings = std::move(reading.decodings);
    shareNames(reading);
    if ((m_schema = std::move(reading.schema)))
        m_schema->addHintsTo(m_hints);
    if ((m_areBoxesChosen = reading.areBoxesChosen))
        m_boxes = std::move(reading.boxes);
    m_sortKey = std::move(reading.sortKey);

    std::vector<std::string> named;
    for (const Decoding& decoding : m_selection.decodings) {
        named.push_back(decoding.column);
        std::ranges::copy(decoding.sizeColumns(), std::back_inserter(named));
    }
    const auto areAllThere = [records = m_stored, named](Job::Context& job) {
        try {
            requireColumns(*records, named, job.progress);
        } catch (const Error&) {
            return false;
        }
        return true;
    };
    m_decodingJob.start(areAllThere, [this](bool isSameData) {
        if (!isSameData) // The files have been written anew, with other columns.
            m_selection.decodings.clear();
        applyDecodings();
    });
}

void RecordSession::shareNames(const Reading& reading)
{
    for (const NameFile& file : reading.names) {
        if (std::ranges::count(m_selection.names, file.column, &NameFile::column) == 0)
            m_offeredNames[file.column] = {file, reading.hints.at(file.column).names};
    }
    takeOfferedNames();
}

/// A name for a column that is not there would be a mistake in the selection, so each waits until its column is met.
void RecordSession::takeOfferedNames()
{
    for (auto offer = m_offeredNames.begin(); offer != m_offeredNames.end();) {
        if (auto next = offer++; m_knownColumns.contains(next->first)) {
            const auto [file, names] = m_offeredNames.extract(next).mapped();
            setNames(file, names);
        }
    }
}

void RecordSession::startIndexing()
{
    m_indexTimer.start(5);
    m_indexJob.start([records = m_stored](Job::Context& job) { return records->buildIndex(job.progress); },
                     [this](ScanReport report) {
                         if (!m_arePayloadsChecked)
                             m_problems = std::move(report.problems);
                         pollIndex();
                         Q_EMIT problemsChanged();
                     });
}

void RecordSession::pollIndex()
{
    m_index = m_stored->indexState();
    // The first rows cannot come soon enough. After them, each batch of rows costs the views a little.
    if (!m_indexJob.isRunning())
        m_indexTimer.stop();
    else if (m_index.records > 0)
        m_indexTimer.start(150);
    if (showsAllInOrder() && m_index.records != m_rows.size())
        setRows(RowOrder(m_index.records), true);
    Q_EMIT stateChanged();
}

void RecordSession::setFilter(const std::string& where)
{
    if (std::exchange(m_selection.where, where) == where)
        return;
    reselect();
}

void RecordSession::setDecoding(const std::string& column, const std::optional<Decoding>& decoding)
{
    std::erase_if(m_selection.decodings, [&](const Decoding& each) { return each.column == column; });
    if (decoding)
        m_selection.decodings.push_back(*decoding);
    applyDecodings();
}

void RecordSession::applyDecodings()
{
    std::vector<Decoding> decodings = m_stored->info().describedDecodings;
    std::ranges::copy(m_selection.decodings, std::back_inserter(decodings));
    m_decoded = decodeColumns(m_stored, decodings);
    forgetFindings();
    Q_EMIT appearanceChanged();
    reselect();
}

void RecordSession::loadNames(const NameFile& file)
{
    m_namesJob.start([file](Job::Context& job) { return readIdNames(file.path, file.use, job.progress); },
                     [this, file](std::shared_ptr<const IdNames> names) { setNames(file, std::move(names)); });
}

void RecordSession::setNames(const NameFile& file, std::shared_ptr<const IdNames> names)
{
    std::erase_if(m_selection.names, [&](const NameFile& each) { return each.column == file.column; });
    m_selection.names.push_back(file);
    m_hints[file.column].names = std::move(names);
    forgetFindings();
    checkIfCheap();
    Q_EMIT appearanceChanged();
}

void RecordSession::loadSchema(const Path& path)
{
    m_schemaJob.start(
        [path](Job::Context& job) {
            return std::make_shared<const ParserSchema>(ParserSchema::read(path, job.progress));
        },
        [this](std::shared_ptr<const ParserSchema> schema) {
            m_schema = std::move(schema);
            m_schema->addHintsTo(m_hints);
            check();
            Q_EMIT appearanceChanged();
        });
}

void RecordSession::setBoxes(const std::optional<BoxColumns>& boxes)
{
    m_boxes = boxes;
    m_areBoxesChosen = true;
    forgetFindings();
    checkIfCheap();
    Q_EMIT appearanceChanged();
}

void RecordSession::setSort(const std::optional<SortKey>& key)
{
    m_sortKey = key;
    m_sortJob.cancel();
    if (!m_visible)
        return;
    key ? sort() : findHits();
    Q_EMIT stateChanged();
}

bool RecordSession::areRowsComplete() const
{
    return m_rows.isSorted() || (m_selection.where.empty() ? m_index.complete : m_areHitsComplete);
}

void RecordSession::reselect()
{
    m_isPaused = false;
    m_visible = nullptr;
    m_areHitsComplete = false;
    for (Job* job : {&m_hitsJob, &m_statisticsJob, &m_sortJob})
        job->cancel();
    takeStatistics({});
    if (!m_selection.where.empty() || m_rows.isSorted() || m_rows.size() != m_index.records)
        setRows(m_selection.where.empty() ? RowOrder(m_index.records) : RowOrder(RowSet()), false);
    m_selectJob.start(
        [records = m_stored, selection = m_selection, findings = m_findings](Job::Context& job) {
            return selectRecords(records, selection, job.progress, findings.get());
        },
        [this](RecordSetPtr visible) {
            m_visible = std::move(visible);
            if (!m_selection.where.empty())
                findHits();
            if (m_sortKey)
                sort();
            summarise();
            Q_EMIT visibleChanged();
        });
}

void RecordSession::findHits()
{
    m_areHitsComplete = false;
    if (m_selection.where.empty())
        return setRows(RowOrder(m_index.records), false);
    setRows(RowOrder(RowSet()), false);
    const auto deliver = [this](RowSet hits) {
        if (!m_rows.isSorted())
            setRows(RowOrder(std::move(hits)), true);
    };
    const auto work = [records = m_visible, deliver](Job::Context& job) {
        RowSet hits;
        Throttle throttle;
        const auto collect = [&](const Batch& batch) {
            std::vector<RecordNumber> numbers;
            std::ranges::transform(batch.records, std::back_inserter(numbers), &RecordOrigin::number);
            return [&, numbers = std::move(numbers)] {
                const bool areFirst = hits.empty();
                for (const RecordNumber number : numbers)
                    hits.add(number);
                const auto post = [&] { job.post([deliver, soFar = hits.detached()] { deliver(soFar); }); };
                areFirst ? post() : throttle.runIfDue(post);
                return true;
            };
        };
        records->scan({.columns = ColumnChoice::only({})}, collect, job.progress);
        return hits;
    };
    m_hitsJob.start(work, [this, deliver](RowSet hits) {
        m_areHitsComplete = true;
        deliver(std::move(hits));
    });
}

void RecordSession::sort()
{
    m_sortJob.start([records = m_visible, key = m_sortKey.value_or(SortKey())](
                        Job::Context& job) { return sortRecords(*records, key, job.progress); },
                    [this](std::vector<RecordNumber> sorted) { setRows(RowOrder(std::move(sorted)), false); });
}

void RecordSession::setRows(RowOrder rows, bool onlyGrew)
{
    m_rows = std::move(rows);
    Q_EMIT onlyGrew ? rowsAdded() : rowsReset();
    Q_EMIT stateChanged();
}

void RecordSession::summarise()
{
    const auto work = [this, records = m_visible](Job::Context& job) {
        const auto partial = [&](RecordStatistics soFar) {
            job.post([this, shared = std::make_shared<RecordStatistics>(std::move(soFar))] {
                takeStatistics(std::move(*shared));
            });
        };
        return summariseRecords(*records, {.options = {.commonest = 30}, .partial = partial}, job.progress);
    };
    m_statisticsJob.start(work, [this](RecordStatistics statistics) {
        m_problems = statistics.report.problems;
        m_arePayloadsChecked = true;
        m_areColumnsComplete |= m_selection.where.empty();
        takeStatistics(std::move(statistics));
        checkIfCheap();
        Q_EMIT problemsChanged();
    });
}

void RecordSession::takeStatistics(RecordStatistics statistics)
{
    discard(std::exchange(m_statistics, std::make_shared<const RecordStatistics>(std::move(statistics))));
    m_statisticsByName.clear();
    std::vector<std::string> unknown;
    for (const ColumnStatistics& column : m_statistics->columns) {
        const std::string& name = column.profile.key.name;
        const ColumnStatistics*& kept = m_statisticsByName[name];
        kept = !kept || column.profile.weight() > kept->profile.weight() ? &column : kept;
        if (!m_knownColumns.contains(name))
            unknown.push_back(name);
    }
    noteColumns(std::move(unknown));
    Q_EMIT statisticsChanged();
}

const ColumnStatistics* RecordSession::statisticsOf(std::string_view column) const
{
    const auto found = m_statisticsByName.find(column);
    return found == m_statisticsByName.end() ? nullptr : found->second;
}

void RecordSession::noteColumns(std::vector<std::string> names)
{
    std::erase_if(names, [this](const std::string& name) { return !m_knownColumns.insert(name).second; });
    if (names.empty())
        return;
    std::ranges::move(names, std::back_inserter(m_columns));
    Q_EMIT columnsAdded();
    takeOfferedNames();
    if (!m_areBoxesChosen && !m_boxes && (m_boxes = BoxColumns::detect(m_columns, m_hints)))
        Q_EMIT appearanceChanged();
}

void RecordSession::forgetFindings()
{
    m_checkJob.cancel();
    m_findings = nullptr;
    Q_EMIT problemsChanged();
}

/// A check decodes every picture and keeps a hash of every record, so on much data it waits to be asked for.
void RecordSession::checkIfCheap()
{
    const bool isCheap = m_stored->info().storedBytes() <= GiB && m_stored->indexState().records <= 5'000'000;
    if (isCheap && m_statistics->isComplete && !m_findings && !isChecking())
        check();
}

void RecordSession::check()
{
    const CheckRequest request{.schema = m_schema, .boxes = m_areBoxesChosen ? m_boxes : std::nullopt};
    m_checkJob.start(
        [records = m_stored, reading = RecordSelection{.decodings = m_selection.decodings, .names = m_selection.names},
         request](Job::Context& job) {
            return checkRecords(selectRecords(records, reading, job.progress), request, job.progress);
        },
        [this](CheckReport report) {
            m_findings = std::make_shared<const std::vector<Finding>>(std::move(report.findings));
            Q_EMIT problemsChanged();
        });
    Q_EMIT problemsChanged();
}

void RecordSession::resume()
{
    if (!m_index.complete)
        startIndexing();
    reselect();
    Q_EMIT stateChanged();
}

} // namespace tensorscope
