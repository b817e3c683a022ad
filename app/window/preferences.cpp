#include "app/window/preferences.h"

#include <QDir>
#include <QSettings>

namespace tensorscope::preferences {
namespace {

constexpr auto recentKey = "files/recent";
constexpr auto themeKey = "window/theme";

const QStringList& themeNames()
{
    static const QStringList names = {"system", "light", "dark"};
    return names;
}

} // namespace

QList<QStringList> recent()
{
    QList<QStringList> all;
    for (const QString& entry : QSettings().value(recentKey).toStringList())
        all << entry.split('\n');
    return all;
}

void addRecent(const QStringList& paths)
{
    QStringList all = QSettings().value(recentKey).toStringList();
    all.removeAll(paths.join('\n'));
    all.prepend(paths.join('\n'));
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

QString samplesFolder()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" TENSORSCOPE_SAMPLES);
}

} // namespace tensorscope::preferences
