#include "model/data/spilling_sorter.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

class SpillingSorterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreesWithAStableSortInAnyMemory()
    {
        Chance chance(3);
        const Progress progress;
        for (int round = 0; round < 40; ++round) {
            const bool isDescending = chance.oneIn(2);
            SpillingSorter sorter(isDescending, progress, chance.pick<std::size_t>({1, 5000, 100'000, GiB}));
            std::vector<std::pair<std::string, std::string>> expected;
            for (std::size_t pieces = chance.below(30); pieces > 0; --pieces) {
                SpillingSorter::Entries entries;
                for (std::size_t count = chance.below(100); count > 0; --count) {
                    // Keys that differ only past their start, or only in trailing zeros.
                    std::string key(chance.pick({0, 1, 15, 16, 17, 40}), chance.pick({'\0', 'a', '\xff'}));
                    key += std::string(chance.below(3), chance.pick({'\0', 'b'}));
                    expected.emplace_back(key, std::to_string(expected.size()) +
                                                   std::string(chance.oneIn(500) ? 600'000 : 0, 'v'));
                    entries.add(key, expected.back().second);
                }
                sorter.add(entries);
            }
            std::ranges::stable_sort(expected, [&](const auto& a, const auto& b) {
                return isDescending ? b.first < a.first : a.first < b.first;
            });
            for (const auto& [key, value] : expected)
                QVERIFY(sorter.next() == value);
            QVERIFY(!sorter.next() && !sorter.next());
        }
    }

    void aTemporaryFolderWithoutRoomIsNamed()
    {
        qputenv("TMPDIR", "/nonexistent");
        const auto restore = qScopeGuard([] { qunsetenv("TMPDIR"); });
        const Progress progress;
        SpillingSorter sorter(false, progress, 1);
        SpillingSorter::Entries entries;
        entries.add("key", "value");
        sorter.add(entries);
        VERIFY_CONTAINS(errorOf([&] { sorter.add(entries); }), "TMPDIR");
    }
};

TENSORSCOPE_TEST(SpillingSorterTest)

} // namespace tensorscope::test

#include "spilling_sorter_test.moc"
