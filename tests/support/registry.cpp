#include "tests/support/registry.h"

#include "model/io/process.h"

#include <QApplication>

namespace {

std::map<std::string, QObject* (*)()>& registry()
{
    static std::map<std::string, QObject* (*)()> tests;
    return tests;
}

} // namespace

bool tensorscope::test::registerTest(const char* file, QObject* (*create)())
{
    return registry().emplace(Path(file).stem(), create).second;
}

int main(int argc, char** argv)
{
    const auto test = registry().find(argc > 1 ? argv[1] : "");
    if (test == registry().end()) {
        fmt::print(stderr, "usage: {} TEST [Qt Test's options]\n", argv[0]);
        return 2;
    }
    const tensorscope::test::Scratch home;
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "XDG_STATE_HOME"})
        qputenv(variable, home.path().c_str());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    tensorscope::prepareProcess();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("tensorscope");
    const std::unique_ptr<QObject> object(test->second());
    return QTest::qExec(object.get(), argc - 1, argv + 1);
}
