#include "model/view/remembered_state.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

#include <sys/resource.h>

#include <thread>

namespace tensorscope::test {

class RememberedStateTest : public QObject {
    Q_OBJECT

    RememberedState::Warnings m_warnings;

    static Path onlyFileIn(const Path& folder) { return std::filesystem::directory_iterator(folder)->path(); }

private Q_SLOTS:
    void init() { m_warnings.clear(); }

    void aSourceIsKnownByAnyPathButNotItsOtherSplits()
    {
        const Scratch scratch;
        const RememberedState state(scratch / "state");
        std::filesystem::create_directory_symlink(scratch.write("data/a", "").parent_path(), scratch / "link");
        state.remember({}, {.paths = {scratch / "data"}, .split = "train", .where = "x"});
        const View recalled =
            state.recall({.paths = {scratch / "link/"}, .split = "train"}, m_warnings).value_or(View());
        QVERIFY(recalled == (View{.paths = {scratch / "link/"}, .split = "train", .where = "x"}));
        QVERIFY(!state.recall({.paths = {scratch / "data"}, .split = "test"}, m_warnings));
        COMPARE(m_warnings, Strings());
        QCOMPARE(std::filesystem::status(scratch / "state/views").permissions(), std::filesystem::perms::owner_all);
    }

    void twoWritersKeepEachOthersChanges()
    {
        const Scratch scratch;
        const View start{.paths = {"/data"}};
        const auto change = [&](std::string View::* member) {
            View before = start;
            for (int i = 0; i < 30; ++i) {
                View after = before;
                after.*member = std::to_string(i);
                RememberedState(scratch.path()).remember(before, after);
                before = after;
            }
        };
        {
            const std::jthread other(change, &View::sort);
            change(&View::where);
        }
        QVERIFY(RememberedState(scratch.path()).recall(start, m_warnings) ==
                (View{.paths = {"/data"}, .where = "29", .sort = "29"}));
    }

    void aDamagedFileIsNamedAndLeftAloneAndCostsNoOther()
    {
        for (const char* damage : {"{\"version\": 1, \"pa", R"({"version": 7})"}) {
            const Scratch scratch;
            const RememberedState state(scratch.path());
            const View first{.paths = {"/first"}, .where = "a"};
            const View second{.paths = {"/second"}, .where = "b"};
            state.remember({}, first);
            const Path file = onlyFileIn(scratch / "views");
            state.remember({}, second);
            scratch.write(file, damage);

            m_warnings.clear();
            QVERIFY(state.recall(second, m_warnings) == second && m_warnings.empty());
            QVERIFY(!state.recall(first, m_warnings));
            VERIFY_CONTAINS(m_warnings.at(0), file.string());
            state.remember({}, first);
            QVERIFY(state.recall(first, m_warnings) == first && m_warnings.size() == 1);
            COMPARE(contentOf(file), damage);
        }
    }

    void aDamagedSessionIsLeftAloneToo()
    {
        const Scratch scratch;
        const RememberedState state(scratch.path());
        const std::string damage = R"({"version": 1, "open": [[]], "current": 0})";
        scratch.write("session.json", damage);
        QVERIFY(state.openSources(m_warnings).roots.empty());
        VERIFY_CONTAINS(m_warnings.at(0), "session.json");
        const OpenSources sources{{{"/a", "/\xff"}, {"/c"}}, 1};
        state.noteOpenSources(sources);
        QVERIFY(state.openSources(m_warnings) == sources);
        COMPARE(contentOf(scratch / "session.json"), damage);
    }

    void aFullDiskLeavesWhatWasThere()
    {
        const Scratch scratch;
        const RememberedState state(scratch.path());
        const View before{.paths = {"/data"}, .where = "a"};
        state.remember({}, before);
        rlimit usual = {};
        ::getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{10, usual.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &small);
        const std::string error = errorOf([&] { state.remember(before, {.paths = {"/data"}, .where = "b"}); });
        ::setrlimit(RLIMIT_FSIZE, &usual);
        VERIFY_CONTAINS(error, "too large");
        QVERIFY(state.recall(before, m_warnings) == before);
    }
};

TENSORSCOPE_TEST(RememberedStateTest)

} // namespace tensorscope::test

#include "remembered_state_test.moc"
