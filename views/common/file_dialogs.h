#pragma once

#include "model/io/file.h"
#include "model/loader/job.h"

#include <QFileDialog>

/// Asking for files without blocking. Each calls back only if the user chooses something.
namespace tensorscope {

void askForPaths(QWidget* parent, const QString& title, QFileDialog::FileMode mode,
                 const std::function<void(const std::vector<Path>&)>& chosen);
void askForFile(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen);
void askForFolder(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen);
/// `filters` look like "PNG picture (*.png)". The user has agreed to replace a file that exists.
void askForTarget(QWidget* parent, const QString& suggestion, const QStringList& filters,
                  const std::function<void(const Path&)>& chosen);

/// Writes what `produce` gives, on another thread, never leaving half a file or replacing an open one. It goes on
/// if the page that asked is closed.
void saveInBackground(Activity& activity, const Path& target, std::function<std::string(Progress&)> produce);

/// Takes a file's name, which must be a safe one, and its bytes.
using FileWriter = std::function<void(const std::string& name, std::string_view bytes)>;
/// The same for any number of new files in a folder. They appear together, and none replaces a file that is there.
void saveFilesInBackground(Activity& activity, const Path& folder, std::function<void(const FileWriter&)> produce);

} // namespace tensorscope
