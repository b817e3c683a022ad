#include "app/window/source_tree.h"

#include "model/items/tensor_tree.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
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

/// What we cannot open is listed after the rest, and says why when it is clicked.
Source withUnopenable(Source source)
{
    std::vector<Source> files = std::exchange(source.unopenable, {});
    if (!files.empty() && source.kind != Source::Kind::Folder)
        source = {.name = source.name, .paths = source.paths, .children = {source}};
    for (Source& file : files)
        source.children.emplace_back(std::move(file)).isAbsent = true;
    return source;
}

/// Whether it holds the logs of several runs that lie side by side, which only their curves show together.
bool isLogOfSeveralRuns(const SourceEntry& entry)
{
    if (entry.source.kind != Source::Kind::Log || !entry.parent)
        return false;
    const auto isModel = [](const Source& source) {
        return source.kind != Source::Kind::Log && source.kind != Source::Kind::Records &&
               source.kind != Source::Kind::Splits;
    };
    const auto hasLog = [&entry](const Source& sibling) {
        const std::string folder = sibling.paths.front().native() + '/';
        return sibling.isInSubfolder && std::ranges::any_of(entry.source.files, [&folder](const Path& file) {
                   return file.native().starts_with(folder);
               });
    };
    return std::ranges::count_if(entry.parent->source.children,
                                 [&](const Source& sibling) { return isModel(sibling) && hasLog(sibling); }) > 1;
}

/// Data before logs, and of a run its newest save.
int interestOf(const SourceEntry& entry)
{
    if (!entry.opens())
        return 0;
    if (isLogOfSeveralRuns(entry))
        return 3;
    const bool isOlderSave = entry.isSave() && entry.source.name != entry.parent->source.newest;
    return entry.source.kind == Source::Kind::Log || isOlderSave || entry.source.isAbsent ? 1 : 2;
}

} // namespace

SourceEntry& SourceEntry::firstToShow()
{
    return *std::ranges::max_element(
        root->entries, {}, [this](const SourceEntry& entry) { return entry.isWithin(*this) ? interestOf(entry) : -1; });
}

SourceEntry* Root::find(const View& address)
{
    const auto found = std::ranges::find_if(
        entries, [&address](const SourceEntry& entry) { return entry.opens() && address.isOf(entry.source); });
    return found == entries.end() ? nullptr : &*found;
}

Root* SourceTree::rootOf(const std::vector<Path>& paths) const
{
    const auto found = std::ranges::find(m_roots, paths, &Root::paths);
    return found == m_roots.end() ? nullptr : found->get();
}

std::size_t SourceTree::rowOf(const Root& root) const
{
    return std::ranges::find(m_roots, &root, &std::unique_ptr<Root>::get) - m_roots.begin();
}

SourceEntry* SourceTree::find(const View& address) const
{
    for (const auto& root : m_roots) {
        if (SourceEntry* entry = root->find(address))
            return entry;
    }
    return nullptr;
}

Root& SourceTree::add(const std::vector<Path>& paths, Source source, std::size_t row)
{
    Root& root =
        **m_roots.insert(m_roots.begin() + static_cast<int>(row), std::make_unique<Root>(Root{paths, source.listings}));
    m_model.insert({}, static_cast<int>(row), {addEntry(root, withUnopenable(std::move(source)), nullptr).node});
    return root;
}

SourceEntry& SourceTree::addEntry(Root& root, Source source, SourceEntry* parent)
{
    SourceEntry& entry = root.entries.emplace_back(
        SourceEntry{&root, parent, asShown(std::move(source), parent ? &parent->source : nullptr)});
    entry.node = TreeNode::make({.name = shown(entry.source.name),
                                 .tip = shown(entry.source.paths.front().native()),
                                 .icon = iconOf(entry.source.kind),
                                 .tone = entry.source.isAbsent ? Tone::Muted : Tone::Plain,
                                 .target = &entry});
    if (entry.source.kind == Source::Kind::Run)
        entry.run = std::make_shared<RunSession>(entry.source, m_activity);
    for (const Source& child : entry.source.children)
        entry.node->children.push_back(addEntry(root, child, &entry).node);
    return entry;
}

std::unique_ptr<Root> SourceTree::remove(const Root& root)
{
    const auto row = static_cast<int>(rowOf(root));
    std::unique_ptr<Root> removed = std::move(m_roots[row]);
    m_roots.erase(m_roots.begin() + row);
    m_model.remove(m_model.index(row, 0));
    return removed;
}

QModelIndex SourceTree::indexOf(const SourceEntry& entry) const
{
    const QModelIndex above = entry.parent ? indexOf(*entry.parent) : QModelIndex();
    const TreeNode::List& siblings = m_model.nodeAt(above).children;
    return m_model.index(static_cast<int>(std::ranges::find(siblings, entry.node) - siblings.begin()), 0, above);
}

SourceEntry* SourceTree::entryAt(QModelIndex index) const
{
    for (; index.isValid(); index = index.parent()) {
        if (SourceEntry* const* entry = std::any_cast<SourceEntry*>(&m_model.nodeAt(index).target))
            return *entry;
    }
    return nullptr;
}

NamedPart SourceTree::partAt(const QModelIndex& index) const
{
    const auto* part = std::any_cast<NamedPart>(&m_model.nodeAt(index).target);
    return part ? *part : NamedPart();
}

void SourceTree::removeParts(const SourceEntry& entry)
{
    while (!entry.node->children.empty())
        m_model.remove(m_model.index(static_cast<int>(entry.node->children.size()) - 1, 0, indexOf(entry)));
}

std::vector<std::pair<QString, View>> SourceTree::comparableWith(const SourceEntry& entry) const
{
    const auto holdsTensors = [](const SourceEntry& each) { return each.source.kind == Source::Kind::Tensors; };
    std::vector<View> addresses;
    std::vector<Path> names = {View::of(entry.source).fullName()};
    for (const auto& root : m_roots) {
        for (const SourceEntry& other : root->entries) {
            const View address = View::of(other.source);
            if (other.opens() && !other.source.isAbsent && holdsTensors(other) == holdsTensors(entry) &&
                !address.isOf(entry.source)) {
                addresses.push_back(address);
                names.push_back(address.fullName());
            }
        }
    }
    const std::vector<std::string> titles = distinctEnds(names, 2);
    std::vector<std::pair<QString, View>> all;
    for (std::size_t i = 0; i < addresses.size(); ++i)
        all.emplace_back(shown(titles[i + 1], 200), addresses[i]);
    return all;
}

} // namespace tensorscope
