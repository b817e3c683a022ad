#include "app/options/view_options.h"
#include "app/window/main_window.h"
#include "app/window/screenshot.h"
#include "model/data/text.h"
#include "model/io/process.h"
#include "views/common/theme.h"

#include <absl/strings/ascii.h>

#include <QApplication>
#include <QLoggingCategory>

using namespace tensorscope;

namespace {

struct WindowArguments {
    OpenRequest request;
    bool opensSamples = false;
    std::string screenshot;
};

/// Gives an exit status instead if it has already printed help, the version or a mistake. Qt's own parser would spoil
/// a path that is not UTF-8.
std::variant<WindowArguments, int> parseWindowArguments(int argc, char** argv)
{
    WindowArguments arguments;
    OpenRequest& request = arguments.request;
    std::vector<std::string> paths;
    CLI::App app("Browses TFRecords, checkpoints and tf.data snapshots. tscope does the same without a display.",
                 "tensorscope");
    app.set_version_flag("-v,--version", "tensorscope " TENSORSCOPE_VERSION);
    app.get_formatter()->column_width(32);
    app.add_option("PATH", paths, "A file, a folder, a checkpoint prefix, a glob, name@N or a saved view")
        ->type_name("");
    app.add_option("--select", request.selected, "Select this column or tensor")->type_name("NAME");
    app.add_option("--view", request.tab, "Show the tab with this title, in lower case")->type_name("TAB");
    app.add_flag("--samples", arguments.opensSamples, "Open the samples");
    app.add_option("--screenshot", arguments.screenshot, "Save the window once it has loaded, and exit")
        ->type_name("FILE");
    addViewOptions(app, optionParts, request.options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& success) {
        return app.exit(success);
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "tensorscope: {}\n", printable(error.what()));
        return 2;
    }
    request.paths.assign(paths.begin(), paths.end());
    absl::AsciiStrToLower(&request.tab);
    return arguments;
}

bool asksForText(std::string_view argument)
{
    return argument == "-h" || argument == "--help" || argument == "-v" || argument == "--version";
}

int showWindow(const WindowArguments& arguments)
{
    // A screenshot must be the same for everyone who asks for it.
    const bool isScreenshot = !arguments.screenshot.empty();
    MainWindow window(isScreenshot ? std::nullopt : std::optional(RememberedState::usualFolder()));
    if (isScreenshot)
        saveScreenshotWhenIdle(window, arguments.screenshot);
    if (!arguments.request.paths.empty())
        window.open(arguments.request);
    if (arguments.opensSamples)
        window.openSamples(arguments.request);
    if (arguments.request.paths.empty() && !arguments.opensSamples)
        window.resume();
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    if (std::ranges::any_of(std::span(argv, argc), asksForText))
        qputenv("QT_QPA_PLATFORM", "offscreen"); // Help needs no display.
    const QApplication application(argc, argv);  // It takes Qt's own options out of these.
    QApplication::setOrganizationName("tensorscope");
    QApplication::setApplicationName("tensorscope");
    QApplication::setApplicationDisplayName("Tensorscope");
    QApplication::setApplicationVersion(TENSORSCOPE_VERSION);
    QApplication::setDesktopFileName("tensorscope");
    QLoggingCategory::setFilterRules("qt.gui.imageio*=false"); // Bad pictures are listed under Problems.

    const std::variant<WindowArguments, int> parsed = parseWindowArguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed))
        return *status;
    applyStyle();
    const int status = showWindow(std::get<WindowArguments>(parsed));
    Job::waitForAll();
    return status;
}
