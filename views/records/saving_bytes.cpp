#include "views/records/saving_bytes.h"

#include "model/formats/content/content_kind.h"
#include "model/formats/messages/bare_fields.h"
#include "model/loader/qt_text.h"
#include "views/common/file_dialogs.h"

namespace tensorscope {
namespace {

/// Each is named by the numbers of the fields that lead to it, and by its place among its like.
void writeInnerBytes(std::string_view message, const std::string& stem, const FileWriter& write)
{
    std::map<std::string, std::vector<std::string_view>> byPath;
    forEachInnermostField(message, [&byPath](std::string path, const wire::Field& field) {
        std::ranges::replace(path, '/', '_');
        if (field.type == wire::Type::Bytes)
            byPath[path].push_back(field.bytes);
    });
    for (const auto& [path, values] : byPath) {
        const std::size_t digits = std::to_string(values.size() - 1).size();
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::string place = values.size() > 1 ? fmt::format("@{:0{}}", i, digits) : "";
            write(fmt::format("{}.field_{}{}.{}", stem, path, place, contentOf(values[i]).extension), values[i]);
        }
    }
}

} // namespace

void addSavingEntries(QMenu* menu, QWidget* owner, Activity& activity, const Array& value, const std::string& stem)
{
    if (value.dtype() != DType::String || value.values.size != 1)
        return;
    const Content content = contentOf(value.values.strings().front());
    menu->addAction(QObject::tr("Save Value…"), owner, [=, &activity] {
        const QString suffix = qs(content.extension);
        askForTarget(owner, qs(stem) + '.' + suffix, {QStringLiteral("%1 (*.%2)").arg(qs(content.name), suffix)},
                     [value, &activity](const Path& path) {
                         saveInBackground(activity, path, [value](const Progress&) {
                             return std::string(value.values.strings().front());
                         });
                     });
    });
    if (content.kind != Content::Kind::Message && content.kind != Content::Kind::Example)
        return;
    menu->addAction(QObject::tr("Save All Pictures and Bytes Inside…"), owner, [=, &activity] {
        askForFolder(owner, QObject::tr("Save Them In"), [=, &activity](const Path& folder) {
            saveFilesInBackground(activity, folder, [value, stem](const FileWriter& write) {
                writeInnerBytes(value.values.strings().front(), stem, write);
            });
        });
    });
}

} // namespace tensorscope
