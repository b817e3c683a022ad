#include "app/window/workspace.h"

#include "app/window/record_page.h"
#include "app/window/tensor_page.h"
#include "app/window/view_hand_over.h"
#include "model/formats/recognise.h"
#include "model/items/tensor_tree.h"
#include "model/loader/error_text.h"
#include "model/loader/qt_text.h"

#include <QScopedValueRollback>

namespace tensorscope {
namespace {

/// What opens the run of a save, with its log. Nothing for any other source.
std::vector<Path> runPathsOf(const SourceEntry& entry)
{
    if (!entry.isSave())
        return {};
    const Source& run = entry.parent->source;
    const bool liesUnderLog = run.log && run.paths.front().native().starts_with(run.log->paths.front().native() + '/');
    return liesUnderLog ? run.log->paths : run.paths;
}

/// Those in which a new file would be a part of the source, or the next save of its run.
std::vector<Path> watchedFolders(const SourceEntry& entry)
{
    if (entry.isSave())
        return entry.parent->source.paths;
    if (entry.source.files.empty())
        return {};
    std::set<Path> folders(entry.source.paths.begin(), entry.source.paths.end());
    if (entry.source.kind == Source::Kind::Log && !std::ranges::equal(entry.source.paths, entry.source.files))
        std::ranges::transform(entry.source.files, std::inserter(folders, folders.end()),
                               folderOf); // A restart adds a file.
    return {folders.begin(), folders.end()};
}

struct Loaded {
    Opened opened;
    TreeNode::List nodes;
};

Loaded loadSource(const Source& source, const ViewChoice& choice, const Memory::Reader& memory, Progress& progress)
{
    Loaded loaded{openForWindow(source, choice, memory, progress)};
    if (std::optional<ShapedTensors>& tensors = loaded.opened.tensors) {
        TensorTree tree = tensorTree(tensors->shaped->info());
        tensors->order = std::move(tree.order);
        loaded.nodes = std::move(tree.nodes);
    }
    return loaded;
}

struct Resumed {
    std::vector<Recognised> roots;
    std::size_t current = 0;
    std::vector<std::string> warnings;
};

Resumed recogniseOpenSources(const Memory::Reader& memory, const Progress& progress)
{
    Resumed resumed;
    const OpenSources sources = memory.openSources(resumed.warnings);
    for (std::size_t i = 0; i < sources.roots.size(); ++i) {
        try {
            resumed.roots.push_back(recogniseForWindow(sources.roots[i], {}, memory, progress));
            if (i == sources.current)
                resumed.current = resumed.roots.size() - 1;
        } catch (const Error& error) {
            resumed.warnings.push_back(fmt::format("Not opened again: {}", error.what()));
        }
    }
    return resumed;
}

} // namespace

Workspace::Workspace(TreeModel& tree, Activity& activity, const std::optional<Path>& memoryFolder)
    : m_activity(activity), m_memory(memoryFolder), m_sources(tree, activity)
{
    connect(&m_memory, &Memory::failed, this, &Workspace::warned);
}

Workspace::~Workspace()
{
    if (m_hasChangedSources) // Of two windows, the one that is closed last is the one to come back.
        rememberOpenSources();
}

/// For work that neither cancels other work nor is cancelled by it.
template <typename Work, typename Done>
Job* Workspace::startAside(Work work, Done done)
{
    auto* job = new Job(m_activity, tr("Opening"));
    job->setParent(this);
    connect(job, &Job::failed, &m_activity, &Activity::failed);
    job->start(std::move(work), [job, done = std::move(done)](auto result) {
        job->deleteLater();
        done(std::move(result));
    });
    return job;
}

void Workspace::open(const OpenRequest& request, bool showsIt)
{
    const auto work = [request, memory = m_memory.reader()](Job::Context& job) {
        return recogniseForWindow(request.paths, request.options, memory, job.progress);
    };
    startAside(work, [this, request, showsIt](const Recognised& recognised) {
        Root* root = m_sources.rootOf(recognised.root);
        std::size_t row = m_sources.roots().size();
        if (root && recognised.named && !root->find(*recognised.named)) { // It has come since the rest was opened.
            row = m_sources.rowOf(*root);
            removeRoot(*root);
            root = nullptr;
        }
        if (!root)
            root = &addRoot(recognised.root, recognised.source, row);
        Q_EMIT opened(withFullPaths({.paths = request.paths}).paths);
        if (showsIt)
            arrive(*root, recognised, request);
        warn(recognised.warnings);
    });
}

void Workspace::arrive(Root& root, const Recognised& recognised, const OpenRequest& request)
{
    SourceEntry* entry = &root.entries.front().firstToShow();
    Arrival arrival{.isAskedFor = recognised.saved || !request.options.fields().empty() || !request.tab.empty() ||
                                  !request.selected.empty()};
    arrival.choice.given = recognised.saved;
    if (SourceEntry* named = recognised.named ? root.find(*recognised.named) : nullptr)
        entry = named;
    else if (SourceEntry* last = recognised.lastSeen ? root.find(*recognised.lastSeen) : nullptr)
        entry = last->isSave() ? &last->parent->firstToShow() : last;
    if (entry->isSave()) {
        // Who opens a whole run wants its newest save, and to know how it went.
        arrival.choice.inheritedFrom = recognised.lastSeen;
        if (request.options.values().where.empty())
            arrival.choice.inherited = View{.place = {.tab = "steps"}};
    }
    arrival.choice.change = [request, isSaved = recognised.saved.has_value()](View& view) {
        if (!isSaved && !request.options.values().where.empty()) // Only a saved filter is narrowed.
            view.setFilter({});
        if (!isSaved)
            view = request.options.over(view);
        if (!request.tab.empty())
            view.place.tab = request.tab;
        if (!request.selected.empty())
            view.place.selected = request.selected;
    };
    show(*entry, std::move(arrival));
}

void Workspace::resume()
{
    const auto work = [memory = m_memory.reader()](Job::Context& job) {
        return recogniseOpenSources(memory, job.progress);
    };
    startAside(work, [this](const Resumed& resumed) {
        for (const Recognised& recognised : resumed.roots) {
            if (!m_sources.rootOf(recognised.root))
                addRoot(recognised.root, recognised.source, m_sources.roots().size());
        }
        if (!resumed.roots.empty() && !m_current) {
            const Recognised& current = resumed.roots[resumed.current];
            Recognised exactly = current;
            exactly.named = current.lastSeen;
            arrive(*m_sources.rootOf(current.root), exactly, {});
            warn(current.warnings);
        }
        warn(resumed.warnings);
    });
}

Root& Workspace::addRoot(const std::vector<Path>& paths, Source source, std::size_t row)
{
    Root& root = m_sources.add(paths, std::move(source), row);
    for (const SourceEntry& entry : root.entries) {
        if (!entry.opens() && (!entry.parent || root.entries.size() < 40))
            Q_EMIT groupAdded(m_sources.indexOf(entry));
    }
    rememberOpenSources();
    return root;
}

void Workspace::removeRoot(const Root& root)
{
    const bool holdsCurrent = m_current && m_current->root == &root;
    if (holdsCurrent) {
        m_openJob.cancel();
        m_current = nullptr;
    }
    const QScopedValueRollback changing(m_isChangingTree, true); // The tree moves its current node meanwhile.
    m_sources.remove(root);
    rememberOpenSources();
    Q_EMIT currentChanged();
}

void Workspace::close(const QModelIndex& index)
{
    const SourceEntry* entry = index.isValid() ? m_sources.entryAt(index) : m_current;
    if (!entry)
        return;
    const std::size_t row = m_sources.rowOf(*entry->root);
    removeRoot(*entry->root);
    if (const auto& roots = m_sources.roots(); !m_current && !roots.empty())
        show(roots[std::min(row, roots.size() - 1)]->entries.front().firstToShow(), {});
}

void Workspace::activate(const QModelIndex& index)
{
    SourceEntry* clicked = m_isChangingTree ? nullptr : m_sources.entryAt(index);
    if (!clicked)
        return;
    // A group stands for the source in it that is being looked at, or else for its first.
    const bool staysInGroup = m_current && m_current->isWithin(*clicked) && !clicked->opens();
    SourceEntry& entry = staysInGroup ? *m_current : clicked->firstToShow();
    Arrival arrival;
    if (const Page* page = currentPage(); page && &entry != m_current && entry.parent == m_current->parent) {
        if (entry.isSave())
            arrival.choice = handOverToSave(page->view());
        else if (entry.isSplit())
            arrival.choice =
                handOverToSplit(page->view(), entry.page ? entry.page->parts() : decltype(page->parts())());
    }
    const NamedPart part = m_sources.partAt(index);
    const bool showsSteps = clicked->run != nullptr;
    const bool isWithinSource = &entry == m_current || !part.name.empty() || !part.scope.empty();
    arrival.choice.change = [handOver = arrival.choice.change, part, showsSteps, isWithinSource](View& view) {
        if (handOver)
            handOver(view);
        if (isWithinSource)
            goToPart(part, view);
        if (showsSteps && view.place.tab != "map")
            view.place.tab = "steps";
    };
    show(entry, std::move(arrival));
}

void Workspace::showView(const View& view, bool seeksBadValue)
{
    SourceEntry* entry = m_current ? m_current->root->find(view) : nullptr;
    if (!entry)
        entry = m_sources.find(view);
    if (!entry)
        return;
    View wanted = view;
    if (entry->page) // Going back is not undoing.
        wanted.marks = entry->page->view().marks;
    show(*entry, {.choice = {.given = wanted}, .isAskedFor = true, .seeksBadValue = seeksBadValue});
}

void Workspace::retryAs(const DecodeAs& as)
{
    if (m_current)
        show(*m_current, {.choice = {.change = [as](View& view) { view.as = as; }}, .isAskedFor = true});
}

void Workspace::reloadCurrent(bool goesToEnd)
{
    if (!m_current)
        return;
    const auto work = [paths = m_current->root->paths](Job::Context& job) {
        return recognise({paths.begin(), paths.end()}, job.progress);
    };
    const Job* job = startAside(work, [this, paths = m_current->root->paths, goesToEnd](Source source) {
        if (!m_current || m_current->root->paths != paths)
            return;
        const View address = View::of(m_current->source);
        const bool wasSave = m_current->isSave();
        std::optional<View> view;
        if (const Page* page = currentPage())
            view = page->view();
        const std::optional<View> noted = view;
        if (view && goesToEnd && !wasSave && std::holds_alternative<IndexedRecordsPtr>(currentPage()->session().data()))
            view->place.record = lastRecord;

        const std::size_t row = m_sources.rowOf(*m_current->root);
        removeRoot(*m_current->root);
        Root& root = addRoot(paths, std::move(source), row);
        SourceEntry* entry = root.find(address);
        if (!entry && !wasSave) // What is shown in its place has a view of its own.
            view.reset();
        if (!entry)
            entry = &root.entries.front().firstToShow();
        else if (goesToEnd && entry->isSave())
            entry = &entry->parent->firstToShow();
        show(*entry, {.choice = {.given = view}, .noted = address.isOf(entry->source) ? noted : std::nullopt});
    });
    connect(job, &Job::failed, this, &Workspace::failedToReload);
}

void Workspace::followChanges()
{
    auto* page = qobject_cast<RecordPage*>(currentPage());
    if (page && page->isReadingLog()) { // Starting over at every change, it might never finish.
        return QTimer::singleShot(300, page, [this, page] {
            if (page == currentPage())
                followChanges();
        });
    }
    if (!page || !page->canCatchUp())
        return reloadCurrent(true);
    struct Reopened {
        Source source;
        std::shared_ptr<const Listings> listings;
        IndexedRecordsPtr records;
    };
    const auto work = [address = View::of(m_current->source)](Job::Context& job) {
        const Source all = recognise({address.paths.begin(), address.paths.end()}, job.progress);
        const Source source = chooseOne(all, address.split, address.pick);
        if (source.kind != Source::Kind::Log)
            throw Error(about(address.paths.front()), "is no longer just a log. Open it again.");
        return Reopened{source, all.listings, std::get<IndexedRecordsPtr>(source.open({}, job.progress))};
    };
    const Job* job = startAside(work, [this, entry = m_current, page = QPointer(page)](const Reopened& reopened) {
        if (!page || page != currentPage()) // Coming back to it tells of the change again.
            return;
        if (!page->canCatchUp())
            return followChanges();
        m_activity.addInputs(reopened.records->info().inputs());
        entry->source.files = reopened.source.files;
        page->catchUp(reopened.records);
        watch(*entry, *reopened.listings);
    });
    connect(job, &Job::failed, this, &Workspace::failedToReload);
}

void Workspace::compareWithPaths(const std::vector<Path>& paths)
{
    const auto work = [paths](Job::Context& job) {
        return View::of(withFullPaths(viewOfPaths(paths, job.progress)).findSource(job.progress));
    };
    startAside(work, [page = QPointer(currentPage())](const View& address) {
        if (page)
            page->compareWith(address);
    });
}

void Workspace::show(SourceEntry& entry, Arrival arrival)
{
    m_openJob.cancel();
    ViewChoice& choice = arrival.choice;
    choice.change = [change = choice.change, address = View::of(entry.source), run = runPathsOf(entry)](View& view) {
        if (change)
            change(view);
        copyParts(address, {ViewPart::Address}, view);
        view.place.run = run;
    };
    if (!entry.page) {
        load(entry, arrival);
        return makeCurrent(&entry);
    }
    makeCurrent(&entry);
    View view = choice.given.value_or(entry.page->view());
    if (view.marks.empty())
        view.marks = entry.page->view().marks;
    choice.change(view);
    view = withFullPaths(view);
    if (changedParts(entry.page->view(), view).meets(ViewState::fixedParts)) {
        arrival.choice = {.given = view};
        arrival.noted = entry.page->view();
        return load(entry, arrival);
    }
    entry.page->session().state().set(view);
    if (arrival.seeksBadValue)
        entry.page->session().cursor().seek(TensorCursor::Landmark::NextNonFinite);
}

/// A page that the entry has stays until there is another, and for good if there cannot be.
void Workspace::load(SourceEntry& entry, const Arrival& arrival)
{
    m_openJob.disconnect(this);
    connect(&m_openJob, &Job::failed, this, [this, &entry](const QString& message) {
        Q_EMIT failedToOpen(message, entry.source.needsType && !entry.page);
    });
    connect(&m_openJob, &Job::stoppedByUser, this, &Workspace::currentChanged);
    const auto work = [source = entry.source, choice = arrival.choice, memory = m_memory.reader()](Job::Context& job) {
        return loadSource(source, choice, memory, job.progress);
    };
    m_openJob.start(work, [this, &entry, arrival](Loaded loaded) {
        const std::vector<std::string> warnings = loaded.opened.warnings;
        const std::vector<std::string> dropped = loaded.opened.dropped;
        addPage(entry, std::move(loaded.opened), arrival);
        m_sources.addParts(entry, std::move(loaded.nodes));
        Q_EMIT currentChanged();
        warn(warnings);
        tellDropped(dropped, arrival.isAskedFor);
    });
}

void Workspace::addPage(SourceEntry& entry, Opened opened, const Arrival& arrival)
{
    m_activity.addInputs(inputsOf(opened.data));
    {
        const QScopedValueRollback changing(m_isChangingTree, true);
        m_sources.removeParts(entry);
    }
    if (opened.tensors) {
        const std::shared_ptr<RunSession> run = entry.isSave() ? entry.parent->run : nullptr;
        entry.page = std::make_unique<TensorPage>(
            std::make_unique<TensorSession>(entry.source, std::move(*opened.tensors), opened.view, run, m_activity));
    } else {
        entry.page = std::make_unique<RecordPage>(std::make_unique<RecordSession>(
            entry.source, std::get<IndexedRecordsPtr>(opened.data), opened.view, m_activity));
    }
    Page& page = *entry.page;
    const View before = arrival.noted.value_or(opened.remembered.value_or(View::of(entry.source)));
    if (const View& now = opened.toRemember.value_or(page.view()); now != before)
        m_memory.noteView(before, now);
    if (auto* records = qobject_cast<RecordSession*>(&page.session());
        records && !before.marks.empty() && before.marks != page.view().marks) {
        records->marks().letUndoTo(before.marks);
        warn({"This view has marks of its own. Edit > Undo Marking brings back yours."});
    }
    if (!arrival.isAskedFor && !arrival.choice.given)
        page.markFilterAsRemembered();
    if (arrival.seeksBadValue)
        page.session().cursor().seek(TensorCursor::Landmark::NextNonFinite);
    connectPage(entry, arrival.isAskedFor);
    m_sources.showSize(entry);
    Q_EMIT pageAdded(&page);
}

void Workspace::watch(SourceEntry& entry, const Listings& before)
{
    entry.change.clear();
    entry.watcher = std::make_unique<ChangeWatcher>(entry.page->files(), watchedFolders(entry), before);
    connect(entry.watcher.get(), &ChangeWatcher::changed, this, [this, &entry](const QString& what) {
        entry.change = what;
        if (&entry == m_current)
            Q_EMIT changedOnDisk(what);
    });
}

void Workspace::connectPage(SourceEntry& entry, bool isAskedFor)
{
    Page* page = entry.page.get();
    Session& session = page->session();
    watch(entry, *entry.root->listings);
    connect(page, &Page::reloadRequested, this, [this] { reloadCurrent(); });
    connect(page, &Page::partsCleared, this, [this, &entry] {
        const QScopedValueRollback changing(m_isChangingTree, true);
        m_sources.removeParts(entry);
    });
    connect(page, &Page::partsAdded, this, [this, &entry](const TreeNode::List& nodes) {
        const bool areFirst = entry.node->children.empty();
        m_sources.addParts(entry, nodes);
        if (areFirst && &entry == m_current)
            Q_EMIT groupAdded(m_sources.indexOf(entry));
    });
    connect(&session, &Session::progressed, page, [this, &entry] { m_sources.showSize(entry); });
    connect(&session, &Session::misfitsDropped, page, [this, isAskedFor](const std::vector<std::string>& descriptions) {
        tellDropped(descriptions, isAskedFor);
    });
    connect(&session.state(), &ViewState::changed, page, [this, page, noted = page->view()]() mutable {
        if (!page->session().isDroppingForNow())
            m_memory.noteView(noted, page->view());
        noted = page->view();
    });
    connect(&session.state(), &ViewState::reopenRequested, page, [this](const View& view) { showView(view); });
    connect(page, &Page::viewRequested, this, &Workspace::showView);
}

void Workspace::makeCurrent(SourceEntry* entry)
{
    if (entry == m_current && entry->page)
        return;
    m_current = entry;
    m_memory.noteSeen(entry->root->paths, View::of(entry->source));
    rememberOpenSources();
    Q_EMIT currentChanged();
    if (!entry->change.isEmpty())
        Q_EMIT changedOnDisk(entry->change);
}

void Workspace::tellDropped(const std::vector<std::string>& descriptions, bool isAskedFor)
{
    for (const std::string& description : descriptions) {
        const QString message = tr("Dropped from the view, as it does not fit the data: %1").arg(shown(description));
        if (isAskedFor)
            Q_EMIT m_activity.failed(message);
        else
            Q_EMIT warned(message);
    }
}

void Workspace::warn(const std::vector<std::string>& warnings)
{
    for (const std::string& warning : warnings)
        Q_EMIT warned(shown(warning));
}

void Workspace::rememberOpenSources()
{
    OpenSources sources{.current = m_current ? m_sources.rowOf(*m_current->root) : 0};
    for (const auto& root : m_sources.roots())
        sources.roots.push_back(root->paths);
    m_memory.noteOpenSources(std::move(sources));
    m_hasChangedSources = true;
}

} // namespace tensorscope
