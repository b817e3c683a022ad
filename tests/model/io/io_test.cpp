#include "model/io/cache_folder.h"
#include "model/io/checksum.h"
#include "model/io/output.h"
#include "model/io/survey.h"
#include "model/io/text_file.h"
#include "tests/support/registry.h"

#include <absl/strings/escaping.h>

#include <fstream>

namespace tensorscope::test {

class IoTest : public QObject {
    Q_OBJECT

    static void writeThrough(Output& output, const Path& target, std::string_view bytes)
    {
        FileSink sink = output.create(target);
        sink.write(bytes);
        sink.close();
    }

private Q_SLOTS:
    void checksumsMatchPublishedValues()
    {
        QCOMPARE(crc32c("123456789"), 0xE3069283);
        QCOMPARE(maskedCrc("123456789"), 0xC78AB0E5);
        COMPARE(absl::BytesToHexString(framed({"abc"})), "0300000000000000b099490e6162636e57f121");
    }

    void sharesOfAChecksumCombine()
    {
        Chance chance(1);
        for (int round = 0; round < 50; ++round) {
            const std::string bytes = chance.bytes(chance.below(5000));
            const std::size_t cut = chance.below(bytes.size() + 1);
            QCOMPARE(crc32cShare(crc32c(bytes.substr(0, cut)), bytes.size() - cut) ^ crc32c(bytes.substr(cut)),
                     crc32c(bytes));
        }
    }

    void namesSortAsPeopleExpect()
    {
        Strings names = {"ckpt-27", "ckpt-9", "a10b", "a9b", "a09b", "a", "ckpt-100"};
        std::ranges::sort(names, naturalLess);
        COMPARE(names, (Strings{"a", "a09b", "a9b", "a10b", "ckpt-9", "ckpt-27", "ckpt-100"}));
    }

    void aFileNeverMixesOldAndNewBytes()
    {
        const Scratch scratch;
        const Path path = scratch.write("f", "first");
        const Progress progress;
        const File file(path, progress);
        std::ofstream(path, std::ios::app) << " and more";
        QCOMPARE(file.change(progress), FileChange::Grown);
        COMPARE(file.readAll(progress).view(), "first");
        for (const char* replacement : {"other and much longer", "abc"}) {
            scratch.write("f", replacement);
            VERIFY_CONTAINS(errorOf([&] { file.readAll(progress); }), "changed while it was open");
        }
        std::filesystem::remove(path);
        VERIFY_CONTAINS(errorOf([&] { file.readAll(progress); }), "deleted");
    }

    void textReadsTheSameHoweverItWasSaved()
    {
        const Scratch scratch;
        const Progress progress;
        using namespace std::string_literals;
        for (const std::string& saved : {"a\né\n"s, "a\ré\r"s, "a\r\né"s,
                                         "\xef\xbb\xbf"
                                         "a\r\né\r\n"s,
                                         "\xff\xfe"
                                         "a\0\n\0\xe9\0"s})
            COMPARE(splitLines(readText(File(scratch.write("text", saved), progress), progress)), (Strings{"a", "é"}));
    }

    void outputAppearsOnlyWhenCommitted()
    {
        const Scratch scratch;
        scratch.write("old", "before");
        std::filesystem::permissions(scratch / "old",
                                     std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
        for (const bool commits : {false, true}) {
            {
                Output output({}, Output::Existing::Replace);
                writeThrough(output, scratch / "old", "after");
                writeThrough(output, scratch / "new", "after");
                COMPARE(contentOf(scratch / "old"), "before");
                if (commits)
                    output.commit();
            }
            COMPARE(scratch.names(), (commits ? Strings{"new", "old"} : Strings{"old"}));
        }
        COMPARE(contentOf(scratch / "old"), "after");
        QCOMPARE(std::filesystem::status(scratch / "old").permissions() & std::filesystem::perms::others_read,
                 std::filesystem::perms::none);
    }

    void aCommitThatFailsHalfWayIsUndone()
    {
        const Scratch scratch;
        scratch.write("first", "before");
        {
            Output output({}, Output::Existing::Replace);
            writeThrough(output, scratch / "first", "after");
            writeThrough(output, scratch / "second", "after");
            std::filesystem::create_directory(scratch / "second");
            VERIFY_CONTAINS(errorOf([&] { output.commit(); }), "is a folder");
        }
        COMPARE(contentOf(scratch / "first"), "before");
        COMPARE(scratch.names(), (Strings{"first", "second"}));
    }

    void inputsAreRefusedByAnyName()
    {
        const Scratch scratch;
        const Path input = scratch.write("input", "data");
        std::filesystem::create_symlink(input, scratch / "soft");
        std::filesystem::create_hard_link(input, scratch / "hard");
        Output output({input}, Output::Existing::Replace);
        for (const char* name : {"input", "soft", "hard", "./input"})
            VERIFY_CONTAINS(errorOf([&] { output.create(scratch / name); }), "one of the inputs");
    }

    void theCacheKeepsToItsCap()
    {
        for (const char* key : {"a", "b", "c"})
            cache::store(key, [](Sink& sink) { sink.write(std::string(1000, 'x')); });
        cache::trim(2500);
        const Progress progress;
        QCOMPARE(Survey(progress).filesIn(cache::folder()).size(), 2);
    }
};

TENSORSCOPE_TEST(IoTest)

} // namespace tensorscope::test

#include "io_test.moc"
