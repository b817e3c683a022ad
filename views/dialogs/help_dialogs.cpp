#include "views/dialogs/help_dialogs.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QTextBrowser>

namespace tensorscope {
namespace {

void showPage(QWidget* parent, const QString& title, const QString& html)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* page = new QTextBrowser;
    page->setAccessibleName(title);
    page->setHtml(html);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(page);
    layout->addWidget(buttons);
    dialog->resize(560, 520);
    dialog->open();
}

QString tableOf(const QList<std::pair<QString, QString>>& rows)
{
    QString html = "<table cellpadding=3>";
    for (const auto& [left, right] : rows)
        html += QStringLiteral("<tr><td>%1</td><td>&nbsp;&nbsp;%2</td></tr>")
                    .arg(left.toHtmlEscaped(), right.toHtmlEscaped());
    return html + "</table>";
}

} // namespace

void showAbout(QWidget* parent)
{
    const QString libraries =
        tableOf({{"Qt", "LGPL-3.0"},
                 {"QCustomPlot", "GPL-3.0-or-later"},
                 {"GMP", "LGPL-3.0-or-later"},
                 {"libsndfile", "LGPL-2.1-or-later"},
                 {"Protocol Buffers, RE2, Snappy, ISA-L, CLI11", "BSD-3-Clause"},
                 {"Abseil, Highway, oneTBB, CRoaring", "Apache-2.0"},
                 {"{fmt}, JSON for Modern C++, GIFLIB", "MIT"},
                 {"libjpeg-turbo, libpng, LibTIFF, libwebp", "IJG, Libpng, libtiff, BSD-3-Clause"},
                 {"HDF5, Zstandard, Blosc", "BSD-3-Clause"},
                 {"Brotli", "MIT"},
                 {"HighwayHash", "Apache-2.0"},
                 {"UTF8-CPP", "BSL-1.0"},
                 {"xxHash", "BSD-2-Clause"},
                 {"zlib", "Zlib"}});
    showPage(parent, QObject::tr("About Tensorscope"),
             QObject::tr("<h2>Tensorscope %1</h2><p>A browser for TensorFlow's records, checkpoints and snapshots.</p>"
                         "<p>It is free software, under the GNU General Public License, version 3 or later, and comes "
                         "with no warranty.</p>"
                         "<h4>Built with</h4>%2<p>Colours by Cynthia Brewer; Masataka Okabe and Kei Ito; and Stéfan "
                         "van der Walt and Nathaniel Smith.</p>")
                 .arg(QApplication::applicationVersion(), libraries));
}

void showShortcuts(QWidget* parent, const QMenuBar& menus)
{
    QList<std::pair<QString, QString>> rows;
    for (const QAction* menu : menus.actions()) {
        for (const QAction* action : menu->menu()->actions()) {
            if (!action->shortcut().isEmpty())
                rows.emplace_back(action->shortcut().toString(QKeySequence::NativeText), action->iconText());
        }
    }
    rows << std::pair(QObject::tr("Down, Esc"), QObject::tr("In the filter bar: earlier filters, and clear"))
         << std::pair(QObject::tr("+, -"), QObject::tr("In a histogram or a heatmap: zoom"))
         << std::pair(QObject::tr("Arrows"), QObject::tr("In a heatmap: move"))
         << std::pair(QObject::tr("Menu"), QObject::tr("What can be done with a column, a value or a plot"));
    showPage(parent, QObject::tr("Keyboard Shortcuts"), tableOf(rows));
}

} // namespace tensorscope
