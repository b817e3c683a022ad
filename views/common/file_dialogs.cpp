#include "views/common/file_dialogs.h"

#include "model/data/text.h"
#include "model/io/output.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

void openDialog(QFileDialog* dialog, const std::function<void(const std::vector<Path>&)>& chosen)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::accepted, dialog, [dialog, chosen] {
        std::vector<Path> paths;
        for (const QString& file : dialog->selectedFiles())
            paths.emplace_back(file.toStdString());
        chosen(paths);
    });
    dialog->open();
}

/// The work gives what is to be said once it is done.
void startSaving(Activity& activity, const std::function<QString(Job::Context&)>& work)
{
    auto* job = new Job(activity, QObject::tr("Saving"));
    job->setParent(&activity);
    QObject::connect(job, &Job::failed, job, [job, &activity](const QString& message) {
        Q_EMIT activity.failed(message);
        job->deleteLater();
    });
    job->start(work, [job, &activity](const QString& message) {
        Q_EMIT activity.succeeded(message);
        job->deleteLater();
    });
}

} // namespace

void askForPaths(QWidget* parent, const QString& title, QFileDialog::FileMode mode,
                 const std::function<void(const std::vector<Path>&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, title);
    dialog->setFileMode(mode);
    openDialog(dialog, chosen);
}

void askForFile(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen)
{
    askForPaths(parent, title, QFileDialog::ExistingFile,
                [chosen](const std::vector<Path>& paths) { chosen(paths.front()); });
}

void askForTarget(QWidget* parent, const QString& suggestion, const QStringList& filters,
                  const std::function<void(const Path&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, QObject::tr("Save as"));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto takeSuffix = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1).section(')', 0, 0));
    };
    takeSuffix(filters.value(0));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
    dialog->selectFile(suggestion);
    openDialog(dialog, [chosen](const std::vector<Path>& paths) { chosen(paths.front()); });
}

void askForFolder(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen)
{
    askForPaths(parent, title, QFileDialog::Directory,
                [chosen](const std::vector<Path>& paths) { chosen(paths.front()); });
}

void saveInBackground(Activity& activity, const Path& target, std::function<std::string(Progress&)> produce)
{
    startSaving(activity, [target, produce = std::move(produce), inputs = activity.inputs()](Job::Context& context) {
        saveBytes(target, produce(context.progress), inputs, true);
        return QObject::tr("Saved %1").arg(shown(target.native()));
    });
}

void saveFilesInBackground(Activity& activity, const Path& folder, std::function<void(const FileWriter&)> produce)
{
    startSaving(activity, [folder, produce = std::move(produce), inputs = activity.inputs()](Job::Context& context) {
        Output output(inputs, Output::Existing::Refuse);

        std::uint64_t count = 0;
        produce([&](const std::string& name, std::string_view bytes) {
            context.progress.throwIfCancelled();
            FileSink sink = output.create(folder / name);
            sink.write(bytes);
            sink.close();
            ++count;
        });
        output.commit(context.progress);
        return QObject::tr("Saved %1 in %2").arg(qs(counted(count, "file")), shown(folder.native()));
    });
}

} // namespace tensorscope
