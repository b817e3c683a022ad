#include "model/view/view_file.h"

#include "model/data/text.h"
#include "model/view/versioned_json.h"
#include "model/view/view_fields.h"

#include <absl/strings/match.h>

namespace tensorscope {
namespace {

constexpr JsonFormat viewFormat{"view", 1};

/// Nothing unless `path` lies at or below `folder`.
std::optional<Path> relativePath(const Path& path, const Path& folder)
{
    Path relative = path.lexically_relative(folder);
    if (relative.empty() || *relative.begin() == "..")
        return std::nullopt;
    return relative;
}

Path storedPath(const Path& path, const std::optional<Path>& folder)
{
    const Path full = fullPath(path);
    if (!folder)
        return full;
    // A link within the folder moves with it, and a link to the folder must not hide that the two lie together.
    const Path realFolder = storeOf(*folder).realPath(*folder);
    return relativePath(full, fullPath(*folder))
        .value_or(relativePath(storeOf(full).realPath(full), realFolder).value_or(full));
}

/// That of the file itself, also if it is reached by a link from elsewhere.
Path homeOf(const Path& file)
{
    const Store& store = storeOf(file);
    const Path real = folderOf(store.realPath(file));
    return store.realPath(folderOf(file)) == real ? folderOf(file) : real;
}

void setField(View& view, const std::string& key, const Json& value)
{
    const std::span<const ViewField> fields = viewFields();
    if (const auto field = std::ranges::find(fields, key, &ViewField::key); field != fields.end()) {
        try {
            return field->setJson(view, value);
        } catch (const Error& error) {
            throw Error("\"{}\": {}", key, error.reason());
        }
    }
    const auto isWithin = [&key](const ViewField& field) { return field.key.starts_with(key + '/'); };
    if (value.is_object() && std::ranges::any_of(fields, isWithin)) {
        for (const auto& [inner, innerValue] : value.items())
            setField(view, fmt::format("{}/{}", key, inner), innerValue);
        return;
    }
    // Passing over it would give another view than was meant.
    std::vector<std::string> keys;
    for (const ViewField& field : fields)
        keys.emplace_back(field.key);
    throw Error("a view has no \"{}\".{}", key, suggestNearest(key, keys));
}

} // namespace

bool isViewFile(const Path& path)
{
    return absl::EqualsIgnoreCase(path.extension().native(), std::string(viewSuffix));
}

std::string viewText(const View& view, const std::optional<Path>& folder)
{
    View stored = view;
    forEachPath(stored, [&folder](Path& path) { path = storedPath(path, folder); });
    Json json = Json::object();
    for (const ViewField& field : viewFields()) {
        if (field.isSetIn(stored))
            json[Json::json_pointer("/" + std::string(field.key))] = field.json(stored);
    }
    return viewFormat.textOf(json);
}

std::string viewTextFor(const View& view, const Path& file)
{
    return viewText(view, homeOf(file));
}

View readView(const Path& file, const Progress& progress)
{
    const Json json = viewFormat.read(file, progress);
    View view;
    try {
        for (const auto& [key, value] : json.items())
            setField(view, key, value);
    } catch (const Error& error) {
        throw Error(about(file), "{}", error.reason());
    }
    if (view.paths.empty())
        throw Error(about(file), "has no \"paths\", so it is a view of nothing.");
    const Path folder = homeOf(file);
    forEachPath(view, [&folder](Path& path) {
        if (path == ".")
            path = folder;
        else if (folder != ".")
            path = folder / path;
    });
    return view;
}

} // namespace tensorscope
