#include "app/window/workspace.h"

#include "app/window/record_page.h"
#include "app/window/tensor_page.h"
#include "model/formats/recognise.h"
#include "model/items/tensor_tree.h"

#include <QScopedValueRollback>

#include <list>

namespace tensorscope {

struct Workspace::Entry {
    Root* root = nullptr;
    Source source;
    DecodeAs as;
    std::shared_ptr<TreeNode> node;
    Entry* parent = nullptr;
    std::shared_ptr<RunSession> run;
    std::unique_ptr<Page> page;
    std::unique_ptr<ChangeWatcher> watcher;
    QString change; ///< What has happened to its files since they were opened.

    bool opens() const { return source.kind != Source::Kind::Folder && source.children.empty(); }
};

/// What was opened together.
struct Workspace::Root {
    QStringList paths;
    std::list<Entry> entries; ///< Depth first.
};

namespace {

const char* iconOf(Source::Kind kind)
{
    switch (kind) {
    case Source::Kind::Records: return "records";
    case Source::Kind::Log: return "log";
    case Source::Kind::Tensors: return "checkpoint";
    case Source::Kind::Run: return "run";
    default: return "folder";
    }
}

/// A source as the tree shows it: a run of one save is that save, and splits end with all of them together.
Source asShown(Source source, const Source* parent)
{
    if (parent && source.kind == Source::Kind::Run && source.paths == parent->paths)
        source.name = "checkpoints";
    if (source.kind == Source::Kind::Run && source.children.size() == 1 && !source.log)
        return source.children.front();
    if (source.kind == Source::Kind::Splits) {
        Source all = source;
        all.kind = Source::Kind::Records;
        all.name = "all splits";
        all.children.clear();
        source.children.push_back(std::move(all));
    }
    return source;
}

} // namespace

Workspace::Workspace(TreeModel& tree, Activity& activity) : m_tree(tree), m_activity(activity) {}

Workspace::~Workspace() = default;

void Workspace::recogniseInto(const QStringList& paths, std::function<void(Source)> take)
{
    std::vector<std::string> arguments;
    for (const QString& path : paths)
        arguments.push_back(path.toStdString());
    auto* job = new Job(m_activity, tr("Opening"));
    job->setParent(this);
    job->start([arguments](Job::Context& context) { return recognise(arguments, context.progress); },
               [job, take = std::move(take)](Source source) {
                   job->deleteLater();
                   take(std::move(source));
               });
}

void Workspace::open(const QStringList& given, const Place& place, bool showsIt)
{
    QStringList paths;
    for (const QString& path : given)
        paths << (path.contains("://") ? path : QFileInfo(path).absoluteFilePath());
    recogniseInto(paths, [this, paths, place, showsIt](Source source) {
        auto known = std::ranges::find(m_roots, paths, [](const auto& root) { return root->paths; });
        Root& root = known != m_roots.end() ? **known : addRoot(paths, std::move(source), m_tree.rowCount());
        Q_EMIT opened(paths);
        if (!showsIt)
            return;
        Entry& first = firstToShow(root);
        Place start = place;
        // Who opens a whole run wants to know how it went.
        if (first.parent && first.parent->run && place.view.isEmpty() && place.filter.empty())
            start.view = "steps";
        show(first, [start](Page& page) { page.goTo(start); });
    });
}

Workspace::Root& Workspace::addRoot(const QStringList& paths, Source source, int row)
{
    Root& root = **m_roots.insert(m_roots.begin() + row, std::make_unique<Root>(Root{paths}));
    m_tree.insert({}, row, {addEntry(root, std::move(source), nullptr).node});
    for (const Entry& entry : root.entries) {
        if (!entry.opens() && (!entry.parent || root.entries.size() < 40))
            Q_EMIT groupAdded(indexOf(entry));
    }
    return root;
}

Workspace::Entry& Workspace::addEntry(Root& root, Source source, Entry* parent)
{
    Entry& entry = root.entries.emplace_back(Entry{
        .root = &root, .source = asShown(std::move(source), parent ? &parent->source : nullptr), .parent = parent});
    entry.node = TreeNode::make({.name = shown(entry.source.name),
                                 .tip = shown(entry.source.paths.front().native()),
                                 .icon = iconOf(entry.source.kind),
                                 .target = &entry});
    if (entry.source.kind == Source::Kind::Run)
        entry.run = std::make_shared<RunSession>(entry.source, m_activity);
    for (const Source& child : entry.source.children)
        entry.node->children.push_back(addEntry(root, child, &entry).node);
    return entry;
}

Workspace::Entry& Workspace::firstToShow(Root& root)
{
    const auto rank = [](const Entry& entry) {
        const bool isNewest = entry.parent && entry.parent->run && entry.source.name == entry.parent->source.newest;
        return !entry.opens()                                                                               ? 0
               : entry.source.kind == Source::Kind::Log || (entry.parent && entry.parent->run && !isNewest) ? 1
                                                                                                            : 2;
    };
    return *std::ranges::max_element(root.entries, {}, rank);
}

QModelIndex Workspace::indexOf(const Entry& entry) const
{
    const QModelIndex above = entry.parent ? indexOf(*entry.parent) : QModelIndex();
    const TreeNode::List& siblings = m_tree.nodeAt(above).children;
    return m_tree.index(static_cast<int>(std::ranges::find(siblings, entry.node) - siblings.begin()), 0, above);
}

Workspace::Entry* Workspace::entryAt(QModelIndex index) const
{
    for (; index.isValid(); index = index.parent()) {
        if (Entry* const* entry = std::any_cast<Entry*>(&m_tree.nodeAt(index).target))
            return *entry;
    }
    return nullptr;
}

bool Workspace::isCurrentStale() const
{
    return m_current && !m_current->change.isEmpty();
}

const Source* Workspace::sourceAt(const QModelIndex& index) const
{
    const Entry* entry = entryAt(index);
    return entry && entry->opens() && entry->node.get() == &m_tree.nodeAt(index) ? &entry->source : nullptr;
}

void Workspace::activate(const QModelIndex& index)
{
    Entry* entry = m_isRemoving ? nullptr : entryAt(index);
    if (!entry || !entry->opens())
        return;
    const auto* part = std::any_cast<NamedPart>(&m_tree.nodeAt(index).target);
    // Going from save to save keeps the tensor and the view.
    const bool isNextSave = m_currentPage && entry != m_current && entry->parent && entry->parent->run &&
                            entry->parent == m_current->parent;
    const Place place = isNextSave ? m_currentPage->place() : Place();
    show(*entry, [place, isNextSave, name = part ? part->name : ""](Page& page) {
        const auto parts = isNextSave ? page.parts() : decltype(page.parts())();
        if (std::ranges::any_of(parts, [&place](const auto& each) { return each.second == place.name; }))
            page.goTo(place);
        if (!name.empty())
            page.select(name);
    });
}

void Workspace::show(Entry& entry, Then then)
{
    m_openJob.cancel();
    m_openJob.disconnect(this);
    m_opening = &entry;
    const auto finish = [this, &entry, then = std::move(then)] {
        makeCurrent(entry);
        if (then)
            then(*entry.page);
    };
    if (entry.page)
        return finish();
    connect(&m_openJob, &Job::failed, this, [this, &entry](const QString& message) {
        Q_EMIT failedToOpen(message, entry.source.needsType || !entry.as.type.empty());
    });
    const auto work = [source = entry.source, as = entry.as](Job::Context& job) {
        const DataSet data = source.open(as, job.progress);
        const auto* tensors = std::get_if<TensorSetPtr>(&data);
        return std::pair(data, tensors ? tensorTree((*tensors)->info()) : TensorTree());
    };
    m_openJob.start(work, [this, &entry, finish](std::pair<DataSet, TensorTree> loaded) {
        m_activity.addInputs(std::visit([](const auto& set) { return set->info().inputs(); }, loaded.first));
        if (const auto* records = std::get_if<RecordSetPtr>(&loaded.first))
            addPage(entry, new RecordPage(entry.source, entry.as, *records, m_activity));
        else
            addPage(entry,
                    new TensorPage(entry.source, std::get<TensorSetPtr>(loaded.first), std::move(loaded.second.order),
                                   entry.parent ? entry.parent->run : nullptr, m_activity));
        m_tree.append(indexOf(entry), std::move(loaded.second.nodes));
        finish();
    });
}

void Workspace::addPage(Entry& entry, Page* page)
{
    entry.page.reset(page);
    std::vector<Path> folders;
    for (const Entry* each : {&entry, entry.parent && entry.parent->run ? entry.parent : &entry}) {
        if (each->source.kind == Source::Kind::Run || !each->source.files.empty())
            std::ranges::copy(each->source.paths, std::back_inserter(folders));
    }
    entry.watcher = std::make_unique<ChangeWatcher>(page->files(), folders);
    connect(entry.watcher.get(), &ChangeWatcher::changed, this, [this, &entry](const QString& what) {
        entry.change = what;
        if (&entry == m_current)
            Q_EMIT changedOnDisk(what);
    });
    connect(page, &Page::partsAdded, this, [this, &entry](const TreeNode::List& nodes) {
        const bool areFirst = entry.node->children.empty();
        m_tree.append(indexOf(entry), nodes);
        if (areFirst && &entry == m_current)
            Q_EMIT groupAdded(indexOf(entry));
    });
    connect(page, &Page::statusChanged, this,
            [this, &entry] { m_tree.setValue(*entry.node, entry.page->briefSize()); });
    connect(page, &Page::reopenRequested, this, &Workspace::reopenAs, Qt::QueuedConnection);
    if (const auto* tensors = qobject_cast<TensorPage*>(page)) {
        connect(tensors, &TensorPage::saveRequested, this,
                [this, &entry](const Source& save, const Place& place, const Source* other) {
                    const auto isThatSave = [&](const Entry& each) {
                        return each.parent == entry.parent && each.source.paths == save.paths;
                    };
                    show(*std::ranges::find_if(entry.root->entries, isThatSave),
                         [place, b = other ? std::optional(*other) : std::nullopt](Page& shown) {
                             b ? shown.compareWith(*b) : shown.goTo(place);
                         });
                });
    }
    m_tree.setValue(*entry.node, page->briefSize());
    Q_EMIT pageAdded(page);
}

void Workspace::makeCurrent(Entry& entry)
{
    const Entry* before = std::exchange(m_current, &entry);
    if (before == &entry)
        return;
    if (before && entry.parent && entry.parent == before->parent && entry.parent->source.kind == Source::Kind::Splits)
        before->page->shareWith(*entry.page);
    m_currentPage = entry.page.get();
    Q_EMIT currentChanged();
    Q_EMIT nodeShown(indexOf(entry));
    if (!entry.change.isEmpty())
        Q_EMIT changedOnDisk(entry.change);
}

void Workspace::showPage(const Page* page)
{
    for (const auto& root : m_roots) {
        if (const auto found =
                std::ranges::find(root->entries, page, [](const Entry& entry) { return entry.page.get(); });
            found != root->entries.end())
            show(*found);
    }
}

int Workspace::removeRoot(const Root& root)
{
    const auto found = std::ranges::find(m_roots, &root, &std::unique_ptr<Root>::get);
    const auto row = static_cast<int>(found - m_roots.begin());
    const std::unique_ptr<Root> removed = std::move(*found);
    m_roots.erase(found);
    m_openJob.cancel();
    m_current = m_opening = nullptr;
    m_currentPage = nullptr;
    const QScopedValueRollback removing(m_isRemoving, true); // The tree moves its current node meanwhile.
    m_tree.remove(m_tree.index(row, 0));
    return row;
}

void Workspace::close(const QModelIndex& index)
{
    const Entry* entry = index.isValid() ? entryAt(index) : m_opening;
    if (!entry)
        return;
    const QPointer<Page> before = m_currentPage;
    const int row = removeRoot(*entry->root);
    Q_EMIT currentChanged();
    if (before)
        showPage(before);
    else if (!m_roots.empty())
        show(firstToShow(*m_roots[std::min<std::size_t>(row, m_roots.size() - 1)]));
}

void Workspace::reopenAs(const DecodeAs& as)
{
    if (!m_opening)
        return;
    Entry& entry = *m_opening;
    m_current = nullptr;
    entry.as = as;
    entry.page.reset();
    const QScopedValueRollback removing(m_isRemoving, true);
    while (!entry.node->children.empty())
        m_tree.remove(m_tree.index(static_cast<int>(entry.node->children.size()) - 1, 0, indexOf(entry)));
    Q_EMIT currentChanged();
    show(entry);
}

void Workspace::reloadCurrent(bool goesToEnd)
{
    if (!m_current)
        return;
    recogniseInto(m_current->root->paths, [this, page = m_currentPage, goesToEnd](Source source) {
        if (!page || page != m_currentPage)
            return;
        const Source before = m_current->source;
        const DecodeAs as = m_current->as;
        const QStringList paths = m_current->root->paths;
        const bool followsRun = goesToEnd && m_current->parent && m_current->parent->run;
        const std::function<void(Page&)> handOver = page->handOver();
        Place place = page->place();
        place.record = goesToEnd ? RecordRange::noEnd : place.record;

        Root& root = addRoot(paths, std::move(source), removeRoot(*m_current->root));
        const auto same = std::ranges::find_if(root.entries, [&](const Entry& each) {
            return each.opens() && each.source.paths == before.paths && each.source.name == before.name;
        });
        Entry& entry = same == root.entries.end() || followsRun ? firstToShow(root) : *same;
        entry.as = as;
        show(entry, [place, handOver](Page& reloaded) {
            handOver(reloaded);
            reloaded.goTo(place);
        });
    });
}

std::vector<std::pair<QString, Source>> Workspace::comparableSources() const
{
    std::vector<std::pair<QString, Source>> all;
    const auto holdsTensors = [](const Entry& entry) { return entry.source.kind == Source::Kind::Tensors; };
    for (const auto& root : m_roots) {
        for (const Entry& entry : root->entries) {
            if (m_current && &entry != m_current && entry.opens() && holdsTensors(entry) == holdsTensors(*m_current))
                all.emplace_back((entry.parent ? entry.parent->node->name + " / " : QString()) + entry.node->name,
                                 entry.source);
        }
    }
    return all;
}

void Workspace::compareWithPaths(const QStringList& paths)
{
    recogniseInto(paths, [this, page = m_currentPage](const Source& source) {
        try {
            if (page)
                page->compareWith(chooseOne(source, {}));
        } catch (const Error& error) {
            Q_EMIT m_activity.failed(
                tr("Open that first, then choose a part of it to compare with. %1").arg(shown(error.what())));
        }
    });
}

} // namespace tensorscope
