#include "app/window/main_window.h"
#include "app/window/screenshot.h"
#include "model/io/process.h"
#include "views/common/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>

using namespace tensorscope;

int main(int argc, char** argv)
{
    prepareProcess();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("tensorscope");
    QApplication::setApplicationName("tensorscope");
    QApplication::setApplicationDisplayName("Tensorscope");
    QApplication::setApplicationVersion(TENSORSCOPE_VERSION);
    QApplication::setDesktopFileName("tensorscope");
    QLoggingCategory::setFilterRules("qt.gui.imageio*=false"); // Bad pictures are listed under Problems.

    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Browses TFRecords, checkpoints and tf.data snapshots. tscope does the same without a display.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("PATH", "A file, a folder, a checkpoint prefix, a glob or name@N.", "[PATH...]");
    parser.addOptions({{"select", "Select this column or tensor.", "NAME"},
                       {"where", "Apply this filter.", "EXPR"},
                       {"view", "Show the tab with this title, in lower case.", "NAME"},
                       {"samples", "Open the samples."},
                       {"screenshot", "Save the window once it has loaded, and exit.", "FILE"}});
    if (!parser.parse(QApplication::arguments())) {
        qCritical("tensorscope: %s", qUtf8Printable(parser.errorText()));
        return 2;
    }
    parser.process(application);

    applyStyle();
    int status = 0;
    {
        MainWindow window;
        const Place place{parser.value("view"), parser.value("select").toStdString(),
                          parser.value("where").toStdString()};
        if (parser.isSet("screenshot"))
            saveScreenshotWhenIdle(window, parser.value("screenshot"));
        if (!parser.positionalArguments().isEmpty())
            window.open(parser.positionalArguments(), place);
        if (parser.isSet("samples"))
            window.openSamples(place);
        window.show();
        status = QApplication::exec();
    }
    Job::waitForAll();
    return status;
}
