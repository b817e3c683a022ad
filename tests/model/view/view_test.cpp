#include "model/view/view_arguments.h"
#include "model/view/view_file.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

class ViewTest : public QObject {
    Q_OBJECT

    Progress m_progress;
    Scratch m_scratch;

    /// Has every field set, to text that needs quoting of every kind.
    static View fullView()
    {
        const std::string odd = "-a, \"b\" \\ '$(c)'\n\xff";
        return {
            .paths = {"/data/" + odd, "/data/second"},
            .pick = "records",
            .split = odd,
            .as = {"my.Type", {"/types/" + odd}},
            .patterns = {odd, "*"},
            .exclusions = {odd},
            .rows = {3, 9},
            .scope = odd,
            .where = odd,
            .unique = {odd, "*"},
            .sample = SampleSize{.percent = 2.5},
            .seed = 7,
            .sort = odd,
            .isDescending = true,
            .isShuffled = true,
            .limit = 0,
            .columns = {odd, "x"},
            .decodings = {Decoding::parse("a=b=zlib:uint8[h,-1]"), Decoding::parse("t=tensor")},
            .labels = {{odd, "/names/l.txt"}},
            .vocabularies = {{"v", "/names/" + odd}},
            .dates = {odd},
            .stepColumns = {odd, "steps"},
            .hasRowsOfSteps = true,
            .assignments = {{odd, "a == 1"}, {" a=`b", odd}},
            .marks = {{3}, {17, 0xc0ffee}},
            .boxes = BoxChoice{{odd, "b", "c", "d:e"}, {BoxFormat::Order::XYWH, BoxFormat::Units::Pixels}},
            .boxClasses = odd,
            .schema = "/parser",
            .waivers = {{"nan"}, {"inf", "a:b"}},
            .slice = "1:",
            .weightsOnly = true,
            .transposes = {"*=1,0"},
            .readableNames = true,
            .renames = {odd},
            .place = {"table",
                      odd,
                      0,
                      "sizes",
                      "2",
                      {odd},
                      {"h"},
                      "std",
                      odd,
                      {odd},
                      odd,
                      {odd},
                      {odd},
                      odd,
                      "x",
                      "y",
                      "c",
                      odd,
                      true,
                      true,
                      odd,
                      true,
                      {odd,
                       odd,
                       {odd, "y"},
                       {"boxes"},
                       0,
                       {odd, "b[1]", "c"},
                       RasterStretch::parse("-1:0.25"),
                       NoData{-9999}},
                      "",
                      {"/run"}},
            .comparison = {{"/other"}, "log", "test", true, true, {odd}, {true, {"*=1,0"}, true, {odd}}, 1e-3, odd}};
    }

    static const ViewField& field(std::string_view key)
    {
        return *std::ranges::find(viewFields(), key, &ViewField::key);
    }

    std::string refusalOf(const std::string& text)
    {
        return errorOf([&] { readView(m_scratch.write("bad.tsview", text), m_progress); });
    }

private Q_SLOTS:
    void theTableHasEveryMember()
    {
        View copy;
        for (const ViewField& each : viewFields()) {
            QVERIFY2(each.isSetIn(fullView()), each.key.data());
            each.copy(fullView(), copy);
        }
        QVERIFY(copy == fullView());
    }

    void everyFieldSurvivesAFile()
    {
        QVERIFY(readView(m_scratch.write("full.tsview", viewText(fullView(), m_scratch.path())), m_progress) ==
                fullView());
    }

    void everyOptionSurvivesBeingAnArgument()
    {
        GivenOptions given;
        for (const ViewField& each : viewFields()) {
            if (!each.isOption())
                continue;
            for (const std::string& argument : each.arguments(fullView()))
                given.add(each, argument);
        }
        QVERIFY(given.over({.paths = fullView().paths}) == partOf(fullView(), optionParts));
    }

    void aFilterNarrowsAndOtherOptionsReplace()
    {
        GivenOptions given;
        given.add(field("where"), "b or c");
        given.add(field("sort"), "y");
        given.add(field("rows"), ":");
        given.add(field("columns"), "p,q");
        given.add(field("labels"), "ids=l.txt");
        const View base{.rows = {5, 9},
                        .where = "a",
                        .sort = "x",
                        .isDescending = true,
                        .limit = 3,
                        .columns = {"r"},
                        .vocabularies = {{"ids", "v.txt"}}};
        QVERIFY(given.over(base) == (View{.where = "a and (b or c)",
                                          .sort = "y",
                                          .limit = 3,
                                          .columns = {"p", "q"},
                                          .labels = {{"ids", "l.txt"}}}));
    }

    void onlyPathsWithinItsFolderMoveWithAView()
    {
        const Path folder = m_scratch / "here";
        const View view{.paths = {folder / "data/part-*", folder},
                        .labels = {{"c", m_scratch / "here-too/labels.txt"}}};
        const std::string text = viewTextFor(view, folder / "v.tsview");
        COMPARE(Json::parse(text)["paths"], Json::array({"data/part-*", "."}));
        const View moved = readView(m_scratch.write("there/v.tsview", text), m_progress);
        QVERIFY(moved.paths == (std::vector{m_scratch / "there/data/part-*", m_scratch / "there"}));
        QVERIFY(moved.labels == view.labels);
    }

    void linksDoNotSeparateAViewFromItsData()
    {
        const Path data = m_scratch.write("real/data", "");
        std::filesystem::create_directory_symlink(m_scratch / "real", m_scratch / "alias");
        const std::string text = viewTextFor({.paths = {data}}, m_scratch / "alias/v.tsview");
        COMPARE(Json::parse(text)["paths"], Json::array({"data"}));
        std::filesystem::create_symlink(m_scratch.write("real/v.tsview", text), m_scratch / "shortcut.tsview");
        QVERIFY(std::filesystem::equivalent(readView(m_scratch / "shortcut.tsview", m_progress).paths.at(0), data));
    }

    void aViewReadsTheSameHoweverItWasSaved()
    {
        const QString text = "{\r\n\"version\": 1,\r\n\"paths\": [\"/données\"]\r\n}";
        const std::string wide(reinterpret_cast<const char*>(text.utf16()), 2 * text.size());
        for (const std::string& saved : {text.toStdString(), "\xef\xbb\xbf" + text.toStdString(), "\xff\xfe" + wide})
            COMPARE(readView(m_scratch.write("saved.tsview", saved), m_progress).paths.at(0), "/données");
    }

    void whatIsWrongWithAFileIsNamed()
    {
        const std::map<std::string, std::string> cases = {
            {"", "not JSON"},
            {"<<<<<<< HEAD\n{}", "not JSON"},
            {"[1]", "no \"version\""},
            {R"({"version": "1", "paths": ["a"]})", "no \"version\""},
            {R"({"version": 2, "paths": ["a"], "novelty": 1})", "version 2, from a later Tensorscope"},
            {R"({"version": 1})", "no \"paths\""},
            {R"({"version": 1, "paths": "a"})", "\"paths\": write a list"},
            {R"({"version": 1, "paths": ["a"], "wehre": "x"})", "Did you mean \"where\""},
            {R"({"version": 1, "paths": ["a"], "limit": -1})", "\"limit\": write a whole number"},
            {R"({"version": 1, "paths": ["a"], "descending": 1})", "true or false"},
            {R"({"version": 1, "paths": ["a"], "ignore": ["nun"]})", "no check \"nun\""},
            {R"({"version": 1, "paths": ["a"], "labels": [7]})", "\"labels\""},
            {R"({"version": 1, "paths": ["a"], "place": {"tab": {}}})", "\"place/tab\": write a string"}};
        for (const auto& [text, words] : cases) {
            VERIFY_CONTAINS(refusalOf(text), words);
            VERIFY_CONTAINS(refusalOf(text), "bad.tsview");
        }
        std::filesystem::resize_file(m_scratch / "bad.tsview", 65 * MiB);
        VERIFY_CONTAINS(errorOf([this] { readView(m_scratch / "bad.tsview", m_progress); }), "limit of 64 MiB");
    }

    void versionOneIsWrittenAsItWasStored()
    {
        for (const char* name : {"records.tsview", "tensors.tsview"}) {
            const Path stored = projectFile("tests/fixtures/stored/version-1") / name;
            COMPARE(viewTextFor(readView(stored, m_progress), stored), contentOf(stored));
        }
    }
};

TENSORSCOPE_TEST(ViewTest)

} // namespace tensorscope::test

#include "view_test.moc"
