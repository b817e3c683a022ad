#include "model/formats/id_names/id_names.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

#include <QStringEncoder>

namespace tensorscope::test {

class IdNamesTest : public QObject {
    Q_OBJECT

    Progress m_progress;
    Scratch m_scratch;

    std::shared_ptr<const IdNames> read(const std::string& file, const std::string& bytes,
                                        IdNames::Use use = IdNames::Use::Labels)
    {
        return readIdNames(m_scratch.write(file, bytes), use, m_progress);
    }

    static std::string outline(const IdNames& ids)
    {
        Strings all;
        for (const auto& [id, name] : ids.names)
            all.push_back(fmt::format("{}={}", id, name));
        return fmt::format("{}", fmt::join(all, " "));
    }

    /// As editors on each system save it.
    static Strings savedForms(const QString& text)
    {
        const QString windows = QString(text).replace("\n", "\r\n");
        const auto wide = [&windows](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(windows)).toStdString();
        };
        return {text.toStdString(),
                text.trimmed().toStdString(),
                windows.toStdString(),
                QString(text).replace('\n', '\r').toStdString(),
                "\xef\xbb\xbf" + windows.toStdString(),
                wide(QStringConverter::Utf16LE),
                wide(QStringConverter::Utf16BE)};
    }

private Q_SLOTS:
    void eachLayoutReadsTheSameHoweverItWasSaved_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("plain.txt") << "cat\ncafé au lait\n" << "0=cat 1=café au lait";
        QTest::newRow("numbered.txt") << "1 cat\n2 café\n4 owl\n" << "1=cat 2=café 4=owl";
        QTest::newRow("colons.txt") << "0:cat\n1:café\n" << "0=cat 1=café";
        QTest::newRow("headed.csv") << "id,name\n1,cat\n2,\"café\"\n" << "1=cat 2=café";
        QTest::newRow("last.txt") << "cat 0\ncafé 1\n" << "0=cat 1=café";
        QTest::newRow("by-id.json") << "{\"1\": \"cat\",\n\"2\": \"café\"}\n" << "1=cat 2=café";
        QTest::newRow("config.json") << "{\"size\": 3,\n\"id2label\": {\"0\": \"café\"}}\n" << "0=café";
        QTest::newRow("map.txt") << "item {\n id: 3\n name: 'café'\n}\n" << "3=café";
        // Numbers that are parts of names.
        QTest::newRow("signs.txt") << "30 km/h\n50 km/h\n" << "0=30 km/h 1=50 km/h";
        QTest::newRow("stars.txt") << "1 star\n2 stars\n3 stars\n" << "0=1 star 1=2 stars 2=3 stars";
        QTest::newRow("classes.txt") << "class 1\nclass 2\n" << "0=class 1 1=class 2";
    }

    void eachLayoutReadsTheSameHoweverItWasSaved()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        for (const std::string& bytes : savedForms(text))
            COMPARE(outline(*read(QTest::currentDataTag(), bytes)), expected);
    }

    void aBlankLineIsATokenButNoClass()
    {
        COMPARE(outline(*read("vocab.txt", "a\n\nb\t-3.5\n", IdNames::Use::Vocabulary)), "0=a 1= 2=b");
        VERIFY_CONTAINS(read("labels.txt", "\ncat\n")->warning, "line 1 is blank");
        COMPARE(read("labels.txt", "cat\ndog\n\n\n")->warning, "");
    }

    void whatIsNoListOfNamesIsRefusedWithTheCause()
    {
        using namespace std::string_literals;
        const std::map<std::string, std::string> cases = {
            {"\x0a\x0e\x0a\x05<unk>\x15\0\0\0\0\x18\x02\x0a\x0c\x0a\x03<s>\x15\0\0\0\0\x18\x03"s,
             "SentencePiece model that is cut short"},
            {"caf\xe9\n", "UTF-8"},
            {"#version: 0.2\nt h\n", "merges"}};
        for (const auto& [bytes, words] : cases)
            VERIFY_CONTAINS(errorOf([&, &own = bytes] { read("names", own, IdNames::Use::Vocabulary); }), words);
    }
};

TENSORSCOPE_TEST(IdNamesTest)

} // namespace tensorscope::test

#include "id_names_test.moc"
