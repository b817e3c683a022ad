#include "model/io/cache_folder.h"
#include "model/io/checksum.h"
#include "tests/support/registry.h"

#include <numeric>

namespace tensorscope::test {

/// Writes records, damages them, and asserts exactly what survives.
class RecordDamageTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view lost = "(damaged)";

    struct Reading {
        Strings payloads;
        std::vector<Problem> problems;
    };

    Scratch m_scratch;
    Chance m_chance{6};
    int m_files = 0;

    Strings somePayloads(std::size_t count, std::size_t longest)
    {
        Strings payloads(count);
        // Some hold framed records themselves, and some are all zeros.
        std::ranges::generate(payloads, [&] {
            const std::string noise = m_chance.bytes(m_chance.below(longest));
            return m_chance.oneIn(6)   ? framed({"inner", noise})
                   : m_chance.oneIn(9) ? std::string(noise.size(), '\0')
                                       : noise;
        });
        return payloads;
    }

    static std::size_t offsetOf(const Strings& payloads, std::size_t record)
    {
        return framed({payloads.begin(), payloads.begin() + static_cast<int>(record)}).size();
    }

    static void collect(const Batch& batch, Strings& payloads)
    {
        for (const RecordOrigin& record : batch.records)
            payloads.emplace_back(record.damaged ? lost : record.payload);
    }

    static Reading scanAll(const RecordSet& records, RecordRange range = {})
    {
        Progress progress;
        Reading reading;
        const auto work = [&reading](const Batch& batch) {
            Strings own;
            collect(batch, own);
            return [&reading, own] { return std::ranges::copy(own, std::back_inserter(reading.payloads)), true; };
        };
        const ScanReport report = records.scan({.range = range}, work, progress);
        reading.problems = report.problems;
        return report.isProvisional ? scanAll(records, range) : reading;
    }

    /// Also checks that counting, scanning and random access number the records alike.
    Reading read(std::string_view bytes)
    {
        const Path path = m_scratch.write(fmt::format("{}.tfrecord", m_files++), bytes);
        Reading reading = scanAll(*openRecords(path, {"bytes"}));
        const IndexedRecordsPtr records = openRecords(path, {"bytes"});
        Progress progress;
        const ScanReport counted = records->buildIndex(progress);
        if (!counted.problems.empty()) // Only a scan finds out which records the damage casts doubt on.
            checkAllRecords(*records, progress);
        Strings fetched;
        Strings expected;
        for (int i = 0; i < 6 && !reading.payloads.empty(); ++i) {
            const RecordNumber number = m_chance.below(reading.payloads.size());
            records->read(std::span(&number, 1), {}, [&](const Batch& batch) { collect(batch, fetched); }, progress);
            expected.push_back(reading.payloads[number]);
        }
        if (counted.intact + counted.damaged != reading.payloads.size() || fetched != expected)
            QTest::qFail(fmt::format("the ways of reading disagree: {} or {} records, {} or {}",
                                     counted.intact + counted.damaged, reading.payloads.size(), fetched, expected)
                             .c_str(),
                         __FILE__, __LINE__);
        std::filesystem::remove(path);
        return reading;
    }

    void checkMembers(Codec codec)
    {
        const Strings payloads = somePayloads(300, 2000);
        std::string members;
        for (std::string rest = framed(payloads); !rest.empty();) {
            const std::size_t size = m_chance.pick<std::size_t>({0, 3, 5000, 70'000});
            members += compressed(rest.substr(0, size), codec);
            rest.erase(0, size);
        }
        const Reading reading = read(members);
        QVERIFY(reading.payloads == payloads && reading.problems.empty());
    }

private Q_SLOTS:
    void intactFilesReadWhole()
    {
        for (const Codec codec : {Codec::None, Codec::Gzip, Codec::Zlib, Codec::Snappy}) {
            for (const std::size_t longest : {40, 3000, 900'000}) {
                const Strings payloads = somePayloads(std::min<std::size_t>(6'000'000 / longest + 1, 40'000), longest);
                const Reading reading = read(compressed(framed(payloads), codec));
                QVERIFY(reading.payloads == payloads);
                QVERIFY(reading.problems.empty());
            }
        }
    }

    void gzipMembersMayMeetAnywhere() { checkMembers(Codec::Gzip); }

    void soMayZlibStreams()
    {
        for (int round = 0; round < 20; ++round)
            checkMembers(Codec::Zlib);
    }

    void oneFlippedBitCostsOneRecord()
    {
        for (int round = 0; round < 300; ++round) {
            Strings payloads = somePayloads(1 + m_chance.below(30), round % 30 == 0 ? 200'000 : 60);
            const std::size_t record = m_chance.oneIn(4) ? 0 : m_chance.below(payloads.size());
            const std::size_t start = offsetOf(payloads, record);
            std::string bytes = framed(payloads);
            bytes[start + m_chance.below(m_chance.oneIn(2) ? 12 : payloads[record].size() + 16)] ^=
                static_cast<char>(1 << m_chance.below(8));
            const Reading reading = read(compressed(bytes, m_chance.pick({Codec::None, Codec::None, Codec::Gzip})));
            payloads[record] = lost;
            QVERIFY(reading.payloads == payloads);
            QCOMPARE(reading.problems.size(), 1);
            QCOMPARE(reading.problems[0].record, record);
            QCOMPARE(reading.problems[0].offset, start);
        }
    }

    void aCutAnywhereIsNoticed()
    {
        const Strings payloads = {"first", "", "the third"};
        const std::string bytes = framed(payloads);
        for (std::size_t size = 1; size < bytes.size(); ++size) {
            Strings expected;
            while (offsetOf(payloads, expected.size() + 1) <= size)
                expected.push_back(payloads[expected.size()]);
            const bool isBetweenRecords = offsetOf(payloads, expected.size()) == size;
            if (!isBetweenRecords)
                expected.emplace_back(lost);
            const Reading reading = read(bytes.substr(0, size));
            COMPARE(reading.payloads, expected);
            VERIFY_CONTAINS(reading.problems.empty() ? "whole" : reading.problems[0].message,
                            isBetweenRecords ? "whole" : "cut short");
        }
    }

    void aStretchOfDamageTakesOneNumber()
    {
        const std::string before = framed({"a", "b"});
        const std::string after = framed({"y", "z"});
        const std::string unfinished = framed({std::string(5000, 'x')}).substr(0, 300);
        for (const auto& [damage, words] : std::map<std::string, std::string>{{std::string(2 * MiB, '\0'), "zeros"},
                                                                              {m_chance.bytes(700'001), "junk"},
                                                                              {unfinished, "writer restarts"}}) {
            for (const Codec codec : {Codec::None, Codec::Gzip}) {
                const Reading reading = read(compressed(before + damage + after, codec));
                COMPARE(reading.payloads, (Strings{"a", "b", std::string(lost), "y", "z"}));
                VERIFY_CONTAINS(reading.problems.at(0).message, words);
                QCOMPARE(reading.problems.at(0).offset, before.size());
                COMPARE(read(compressed(before + damage, codec)).payloads, (Strings{"a", "b", std::string(lost)}));
                COMPARE(read(compressed(damage + after, codec)).payloads, (Strings{std::string(lost), "y", "z"}));
            }
        }
    }

    void damagedCompressionNeverPassesAsGood()
    {
        for (int round = 0; round < 90; ++round) {
            const Codec codec = m_chance.pick({Codec::Gzip, Codec::Zlib, Codec::Snappy});
            Strings payloads;
            for (int i = 0; i < 8000; ++i)
                payloads.push_back(fmt::format("record {} says {}", i, std::string(m_chance.below(200), 'a' + i % 26)));
            const std::string plain = framed(payloads);
            std::string bytes = compressed(plain.substr(0, plain.size() / 2), codec) +
                                compressed(plain.substr(plain.size() / 2), codec);
            const std::size_t place = 2000 + m_chance.below(bytes.size() - 2000);
            if (m_chance.oneIn(3))
                bytes.resize(place);
            else
                bytes.replace(place, 4, m_chance.bytes(4));
            const Reading reading = read(bytes);
            QVERIFY(reading.payloads == payloads || !reading.problems.empty());
            // A corrupt back-reference can repeat a short record, checksums and all, so their order matters too.
            auto written = payloads.begin();
            for (const std::string& payload : reading.payloads) {
                if (payload == lost)
                    continue;
                written = std::find(written, payloads.end(), payload);
                QVERIFY2(written != payloads.end(), qPrintable(asText(std::tuple(round, codecName(codec), payload))));
                ++written;
            }
        }
    }

    /// ISA-L gives back input when it meets a fault, at times all that it took, and the member was tried without end.
    void aMemberThatFailsAtOnceIsPassed()
    {
        const std::string good = compressed(framed({"a"}), Codec::Gzip);
        for (int round = 0; round < 500; ++round) {
            // The first is a fuzzer's find, and the others are its neighbours.
            std::string bytes =
                good.substr(0, 10) + "\x13\x24\x68\xa4\x2d\xa3\xa0\x9e\xad\x24\x16\x04\xa4\x02\xf9\x1a\x46";
            if (round > 0)
                bytes[10 + m_chance.below(17)] = static_cast<char>(m_chance.bits());
            const Progress progress;
            const auto stream =
                ByteStream::open(File(m_scratch.write("member", bytes), progress), Codec::Gzip, progress);
            std::string out(MiB, '\0');
            QVERIFY(stream->read(out) < out.size());
            QVERIFY(!stream->takeFaults().empty());
        }
    }

    void whatTensorFlowPassesOverIsReported()
    {
        const std::string whole = compressed(framed({"a", "b"}), Codec::Gzip);
        for (const auto& [bytes, words] : std::map<std::string, std::string>{
                 {whole.substr(0, whole.size() - 8), "cut short"}, {whole + "tail", "followed by other bytes"}}) {
            const Reading reading = read(bytes);
            COMPARE(reading.payloads, (Strings{"a", "b"}));
            VERIFY_CONTAINS(reading.problems.at(0).message, words);
        }
    }

    void aHugeClaimIsRefusedAndTheRestRead()
    {
        const std::uint64_t length = std::uint64_t{1} << 50;
        const std::string claim = std::string(bytesOf(length)) + std::string(bytesOf(maskedCrc(bytesOf(length))));
        for (const Codec codec : {Codec::None, Codec::Gzip}) {
            const Reading reading = read(compressed(claim + framed({"a"}), codec));
            COMPARE(reading.payloads, (Strings{std::string(lost), "a"}));
            VERIFY_CONTAINS(reading.problems.at(0).message, "limit of 2 GiB");
        }
    }

    void theIndexCacheIsUsedButNeverTrusted()
    {
        Strings payloads(2600);
        std::ranges::generate(payloads, [this] { return m_chance.bytes(700) + std::string(9000, 'x'); });
        const Path path = m_scratch.write("large.gz", compressed(framed(payloads), Codec::Gzip));
        std::filesystem::remove_all(cache::folder());
        Progress progress;
        openRecords(path)->buildIndex(progress);
        const Path entry = Survey(progress).filesIn(cache::folder()).at(0);
        const std::string sound = contentOf(entry);
        const auto readsTheEnd = [&] {
            return scanAll(*openRecords(path), {2598}).payloads == Strings(payloads.end() - 2, payloads.end());
        };
        QVERIFY(readsTheEnd());

        Progress cancelled; // Reading the file would throw.
        cancelled.cancel();
        QCOMPARE(openRecords(path)->buildIndex(cancelled).intact, payloads.size());
        for (const std::size_t offset :
             {sound.size() - 1, sound.size() - 30, sound.size() - 200, sound.size() - 9000, std::size_t{40}}) {
            m_scratch.write(entry, sound);
            flipBit(entry, offset);
            QVERIFY(readsTheEnd());
        }
        m_scratch.write(entry, sound.substr(0, sound.size() / 2));
        QVERIFY(readsTheEnd());
        payloads.erase(payloads.begin());
        payloads.emplace_back("new");
        m_scratch.write("large.gz", compressed(framed(payloads), Codec::Gzip));
        QVERIFY(readsTheEnd());
    }

    void shardsNumberTheirProblemsOverTheWholeSet()
    {
        const Scratch scratch;
        for (int shard = 0; shard < 6; ++shard) {
            std::string bytes = framed({"a", "b", "c"});
            bytes[17 + 12] ^= shard == 4 ? 1 : 0;
            scratch.write(fmt::format("part-{:05}-of-00006", shard), compressed(bytes, Codec::Gzip));
        }
        Progress progress;
        const ScanReport report = checkAllRecords(*openRecords(scratch.path()), progress);
        QCOMPARE(report.intact, 17);
        QCOMPARE(report.problems.at(0).record, 13);
    }
};

TENSORSCOPE_TEST(RecordDamageTest)

} // namespace tensorscope::test

#include "record_damage_test.moc"
