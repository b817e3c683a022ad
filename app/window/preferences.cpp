#include "app/window/preferences.h"

#include "model/data/text.h"
#include "model/io/process.h"
#include "model/loader/qt_text.h"

#include <QSettings>

namespace tensorscope::preferences {
namespace {

constexpr auto recentKey = "files/recent";
constexpr auto themeKey = "window/theme";

/// Settings hold text, so a path that is no line of text goes in as a URL.
QString lineFor(const Path& path)
{
    if (isUtf8(path.native()) && path.native().find('\n') == std::string::npos)
        return qs(path.native());
    return "file://" + QByteArray::fromStdString(path.native()).toPercentEncoding("/");
}

const QStringList& themeNames()
{
    static const QStringList names = {"system", "light", "dark"};
    return names;
}

} // namespace

std::vector<std::vector<Path>> recent()
{
    std::vector<std::vector<Path>> all;
    for (const QString& entry : QSettings().value(recentKey).toStringList()) {
        std::vector<Path>& paths = all.emplace_back();
        for (const QString& line : entry.split('\n'))
            paths.push_back(line.startsWith("file://") ? pathOf(QUrl(line)) : Path(line.toStdString()));
    }
    return all;
}

void addRecent(const std::vector<Path>& paths)
{
    QStringList all = QSettings().value(recentKey).toStringList();
    QStringList lines;
    std::ranges::transform(paths, std::back_inserter(lines), lineFor);
    all.removeAll(lines.join('\n'));
    all.prepend(lines.join('\n'));
    QSettings().setValue(recentKey, all.mid(0, 10));
}

void clearRecent()
{
    QSettings().remove(recentKey);
}

Theme theme()
{
    return static_cast<Theme>(std::max<qsizetype>(0, themeNames().indexOf(QSettings().value(themeKey).toString())));
}

void setTheme(Theme theme)
{
    QSettings().setValue(themeKey, themeNames().at(static_cast<int>(theme)));
}

Path samplesFolder()
{
    return (programFolder() / TENSORSCOPE_SAMPLES).lexically_normal();
}

Path pathOf(const QUrl& url)
{
    if (!url.isLocalFile())
        return url.toString().toStdString();
    return QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString();
}

} // namespace tensorscope::preferences
