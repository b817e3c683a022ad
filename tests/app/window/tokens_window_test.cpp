#include "proto/example.pb.h"
#include "tests/support/driver.h"
#include "tests/support/registry.h"
#include "views/plots/scatter_plot.h"

namespace tensorscope::test {

/// Tokens and embeddings, through the widgets.
class TokensWindowTest : public QObject {
    Q_OBJECT

    static Path writeTokens(const Scratch& scratch)
    {
        scratch.write("vocab/tokenizer.json", R"({"decoder": {"type": "ByteLevel"},
            "model": {"vocab": {"<pad>": 0, "Say": 1, "Ġcaf": 2, "Ã": 3, "©": 4, "Ġ<b>": 5}}})");
        scratch.write("data/vocab.txt", "too\nshort");
        const auto padded = [](Integers values) {
            values.resize(20);
            return values;
        };
        return scratch.write("data/a.tfrecord", framed({example({{"input_ids", padded({1, 2, 3, 4, 5})},
                                                                 {"loss_mask", padded({0, 1, 1, 1, 1})},
                                                                 {"segment_ids", padded({1, 1, 1, 1, 2})}}),
                                                        example({{"input_ids", padded({5, 1})}})}));
    }

    static QTextCursor cursorAt(Driver& user, const QString& text)
    {
        return user.get<QTextEdit>("Token text").document()->find(text);
    }
    static QColor behind(Driver& user, const QString& text)
    {
        return cursorAt(user, text).charFormat().background().color();
    }

    static QString readOutAt(Driver& user, const QString& text)
    {
        auto& view = user.get<QTextEdit>("Token text");
        user.hover(*view.viewport(), view.cursorRect(cursorAt(user, text)).center() - QPoint(3, 0));
        return user.text("Token");
    }

    /// Two clusters that lie apart along the first dimension. Record 5 is long, and record 199 is nearly record 0.
    static Path writeVectors(const Scratch& scratch)
    {
        Strings payloads;
        Floats first;
        Chance chance(2);
        for (std::int64_t i = 0; i < 200; ++i) {
            Floats vector(12);
            std::ranges::generate(vector, [&] { return static_cast<float>(chance.normal()); });
            vector[0] += i % 2 == 0 ? 20 : -20;
            vector[1] += i == 5 ? 2000 : 0;
            first = i == 0 ? vector : first;
            payloads.push_back(
                example({{"vector", i == 199 ? first : vector}, {"label", Integers{i == 199 ? 0 : i % 2}}}));
        }
        return scratch.write("a.tfrecord", framed(payloads));
    }

private Q_SLOTS:
    void aVocabularyThatFitsIsOfferedAndTokensAreToldApart()
    {
        const Scratch scratch;
        Driver user(writeTokens(scratch));
        user.showTab("Tokens");
        COMPARE(user.get("Vocabulary offer").findChildren<QAbstractButton*>().size(), 2); // And the one that closes it.
        user.press("Use vocab/tokenizer.json (6 tokens)");
        COMPARE(user.text("Token text"), "Say café <b> <pad> × 15 ");
        COMPARE(user.text("Token summary"), "20 tokens; 16 dimmed, where loss_mask is 0");
        QVERIFY(behind(user, "caf") != behind(user, "é"));
        QVERIFY(behind(user, "Say").saturation() < behind(user, "caf").saturation() / 2);
        COMPARE(readOutAt(user, "é"), "id 3 “Ã” + 4 “©”  ·  positions 2 to 3  ·  loss_mask 1");

        COMPARE(behind(user, "caf").hue(), behind(user, "<b>").hue());
        user.choose("Colour tokens by", "segment_ids");
        QVERIFY(behind(user, "caf").hue() != behind(user, "<b>").hue());
        user.press("Fold padding");
        COMPARE(user.text("Token text").count("<pad>"), 15);
    }

    void whatTheFilterFoundStandsOutAndTheCommonestAreText()
    {
        const Scratch scratch;
        Driver user(writeTokens(scratch), {.view = "tokens", .name = "input_ids"});
        user.press("Use vocab/tokenizer.json (6 tokens)");
        VERIFY_CONTAINS(user.text("Histogram"), "␣<b>,2");
        const auto underlined = [&user] {
            QStringList words;
            for (const char* word : {"Say", "caf", "é", "<b>"}) {
                if (cursorAt(user, word).charFormat().fontUnderline())
                    words << word;
            }
            return words.join(' ');
        };
        user.enter("Filter", R"(search("CAFÉ"))");
        COMPARE(underlined(), "caf é");
        user.enter("Filter", R"(input_ids == 5 and not input_ids ~ "café !" and not all(input_ids == 1))");
        COMPARE(underlined(), "<b>");
        user.showTab("Table");
        VERIFY_CONTAINS(user.text("Records"), "Say café <b> [<pad> × 15]");
    }

    void aMaskThatChangesItsTypeColoursNothing()
    {
        tensorflow::SequenceExample clip;
        auto& lists = *clip.mutable_feature_lists()->mutable_feature_list();
        lists["loss_mask"].add_feature()->mutable_float_list()->mutable_value()->Resize(5000, 1);
        for (const char* name : {"loss_mask", "input_ids"})
            lists[name].add_feature()->mutable_int64_list()->mutable_value()->Resize(3, 0);
        const Scratch scratch;
        Driver user(scratch.write("a.tfrecord", framed({clip.SerializeAsString()})), {.view = "tokens"});
        COMPARE(user.text("Token summary"), "3 tokens");
    }

    void otherListsAreNeitherTokensNorEmbeddings()
    {
        const Scratch scratch;
        Driver user(scratch.write("a.tfrecord", framed({example({{"movie_ids", Integers(30, 4)},
                                                                 {"token_type_ids", Integers(30, 1)},
                                                                 {"keypoint/x", Floats(17, 1)},
                                                                 {"history", Floats(19, 1)}}),
                                                        example({{"history", Floats(32, 1)}})})));
        for (const char* tab : {"Tokens", "Neighbours", "Player", "Viewer"})
            QVERIFY2(!user.hasTab(tab), tab);
    }

    void componentsSeparateTheClassesAndABoxSelectsOne()
    {
        const Scratch scratch;
        Driver user(writeVectors(scratch), {.view = "plot"});
        VERIFY_CONTAINS(user.text("Plot remark"), "Record 5 has a vector");
        user.press("Unit length");
        COMPARE(user.get<QComboBox>("Colour").currentText(), "label");
        auto& plot = user.get<ScatterPlot>("Scatter plot");
        VERIFY_CONTAINS(plot.xAxis->label(), "first component of vector (9");
        const QPoint corner = plot.axisRect()->topRight() + QPoint(-1, 1);
        const QPoint opposite(qRound(plot.xAxis->coordToPixel(0.5)), plot.axisRect()->bottom() - 1);
        QTest::mousePress(&plot, Qt::LeftButton, {}, corner);
        QTest::mouseRelease(&plot, Qt::LeftButton, {}, opposite);
        user.settle();
        user.showTab("Table");
        COMPARE(user.rowCount("Records"), 101);
    }

    void neighboursAreThoseOfTheCommand()
    {
        const Scratch scratch;
        Driver user(writeVectors(scratch));
        user.showTab("Neighbours");
        user.enter("Neighbours of record", "199");
        COMPARE(user.text("Neighbours of"), "Nearest to Record 199");
        const Json neighbours =
            shell(user.copyCommand().toStdString() + " --json", scratch.path()).json()["neighbours"];
        const QAbstractItemModel& list = *user.get<QTableView>("Neighbours").model();
        COMPARE(neighbours[0]["row"], Json(0));
        COMPARE(list.rowCount(), 31);
        for (int i = 0; i < 30; ++i)
            COMPARE(list.index(i + 1, 0).data().toString(), asText(neighbours[i]["row"]));
    }
};

TENSORSCOPE_TEST(TokensWindowTest)

} // namespace tensorscope::test

#include "tokens_window_test.moc"
