#include "app/window/screenshot.h"

#include "model/io/output.h"

#include <QApplication>
#include <QBuffer>
#include <QImageWriter>

namespace tensorscope {
namespace {

void save(MainWindow& window, const Path& path)
{
    QBuffer picture;
    const QByteArray suffix = qs(path.extension().native()).mid(1).toLower().toLatin1();
    window.grab().save(&picture, QImageWriter::supportedImageFormats().contains(suffix) ? suffix.constData() : "png");
    saveBytes(path, picture.data().toStdString(), window.activity().inputs(), true);
}

} // namespace

void saveScreenshotWhenIdle(MainWindow& window, const Path& path)
{
    // One piece of work leads to the next through a painting or a short timer, so one quiet moment proves little.
    constexpr int quietTicks = 8;
    QApplication::setCursorFlashTime(0); // Or two pictures of one view could differ.
    const auto status = std::make_shared<int>(0);
    const auto fail = [status](const QString& message) {
        qCritical("tensorscope: %s", qUtf8Printable(message));
        *status = 2;
    };
    QObject::connect(&window.activity(), &Activity::failed, &window, fail);
    auto* timer = new QTimer(&window);
    QObject::connect(timer, &QTimer::timeout, &window, [&window, path, status, fail, timer, quiet = 0]() mutable {
        quiet = window.activity().isIdle() ? quiet + 1 : 0;
        if (quiet < quietTicks)
            return;
        timer->stop();
        try {
            save(window, path);
        } catch (const Error& error) {
            fail(shown(error.what()));
        }
        QCoreApplication::exit(*status);
    });
    timer->start(25);
}

} // namespace tensorscope
