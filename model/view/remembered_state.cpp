#include "model/view/remembered_state.h"

#include "model/io/checksum.h"
#include "model/io/folder_lock.h"
#include "model/io/output.h"
#include "model/io/process.h"
#include "model/view/field_values.h"
#include "model/view/versioned_json.h"
#include "model/view/view_fields.h"
#include "model/view/view_file.h"

namespace tensorscope {
namespace {

using Warnings = RememberedState::Warnings;

constexpr JsonFormat sessionFormat{"session", 1};

/// The first file of a series that is sound or not there yet.
template <typename Value>
struct Slot {
    Path path;
    std::optional<Value> value;
};

template <typename Value>
Slot<Value> findSlot(const Path& stem, std::string_view suffix, Value (*read)(const Path&, const Progress&),
                     Warnings& warnings)
{
    const Progress progress;
    Warnings faults;
    for (int number = 1;; ++number) {
        const Path path = withSuffix(stem, fmt::format("{}{}", number == 1 ? "" : fmt::format("-{}", number), suffix));
        if (storeOf(path).entryAt(path, progress).kind == Entry::Kind::Missing) {
            std::ranges::copy(faults, std::back_inserter(warnings));
            return {path};
        }
        try {
            return {path, read(path, progress)};
        } catch (const Error& error) {
            faults.push_back(fmt::format("{} It is left as it is.", error.what()));
            constexpr int mostTried = 100; // In a folder that may not be read, every name fails.
            if (number == mostTried)
                throw;
        }
    }
}

/// The same for every spelling of an address.
Path stemFor(const Path& folder, const View& address)
{
    std::string identity = address.pick + '\0' + address.split;
    for (const Path& path : address.paths)
        identity += '\0' + storeOf(path).realPath(path).native();
    return folder / fmt::format("{:016x}", hash64(identity));
}

Slot<View> viewSlot(const Path& folder, const View& address, Warnings& warnings)
{
    return findSlot(stemFor(folder, address), viewSuffix, readView, warnings);
}

OpenSources readSession(const Path& file, const Progress& progress)
{
    const Json json = sessionFormat.read(file, progress);
    OpenSources sources;
    try {
        const Json& roots = json.at("open");
        for (const Json& root : roots.get_ref<const Json::array_t&>()) {
            std::vector<Path>& paths = sources.roots.emplace_back();
            for (const Json& path : root.get_ref<const Json::array_t&>())
                field_values::read(path, paths.emplace_back());
            if (paths.empty())
                throw Error("a source has no paths.");
        }
        field_values::read(json.at("current"), sources.current);
    } catch (const std::exception& error) {
        throw Error(about(file), "is not a session: {}", reasonOf(error));
    }
    return sources;
}

template <typename Value>
std::optional<Value> valueOrWarning(const std::function<Slot<Value>()>& find, Warnings& warnings)
try {
    return find().value;
} catch (const Error& error) {
    warnings.emplace_back(error.what());
    return std::nullopt;
}

} // namespace

Path RememberedState::usualFolder()
{
    return userFolder("XDG_STATE_HOME", ".local/state");
}

std::optional<View> RememberedState::recall(const View& address, Warnings& warnings) const
{
    std::optional<View> view =
        valueOrWarning<View>([&] { return viewSlot(m_folder / "views", address, warnings); }, warnings);
    if (view)
        copyParts(address, {ViewPart::Address}, *view);
    return view;
}

void RememberedState::remember(const View& before, const View& after) const
{
    const FolderLock lock(m_folder / "views");
    Warnings ignored;
    const Slot<View> slot = viewSlot(m_folder / "views", after, ignored);
    View merged = slot.value.value_or(after);
    for (const ViewField& field : viewFields()) {
        if (!field.isSameIn(before, after))
            field.copy(after, merged);
    }
    merged.dropMeaningless();
    saveBytes(slot.path, viewText(merged, std::nullopt), {}, true);
}

std::optional<View> RememberedState::lastSeenIn(const std::vector<Path>& root, Warnings& warnings) const
{
    return valueOrWarning<View>([&] { return viewSlot(m_folder / "last-seen", {.paths = root}, warnings); }, warnings);
}

void RememberedState::noteSeen(const std::vector<Path>& root, const View& address) const
{
    const FolderLock lock(m_folder / "last-seen");
    Warnings ignored;
    const Slot<View> slot = viewSlot(m_folder / "last-seen", {.paths = root}, ignored);
    if (slot.value != address)
        saveBytes(slot.path, viewText(address, std::nullopt), {}, true);
}

OpenSources RememberedState::openSources(Warnings& warnings) const
{
    const auto find = [&] { return findSlot(m_folder / "session", ".json", readSession, warnings); };
    return valueOrWarning<OpenSources>(find, warnings).value_or(OpenSources());
}

void RememberedState::noteOpenSources(const OpenSources& sources) const
{
    Json roots = Json::array();
    for (const std::vector<Path>& paths : sources.roots) {
        Json& root = roots.emplace_back(Json::array());
        for (const Path& path : paths)
            root.push_back(field_values::jsonOf(path));
    }
    const FolderLock lock(m_folder);
    Warnings ignored;
    const Slot<OpenSources> slot = findSlot(m_folder / "session", ".json", readSession, ignored);
    if (slot.value != sources)
        saveBytes(slot.path, sessionFormat.textOf({{"open", roots}, {"current", sources.current}}), {}, true);
}

} // namespace tensorscope
