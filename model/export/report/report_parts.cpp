#include "model/export/report/report_parts.h"

#include "model/data/text.h"

namespace tensorscope {

Html sectionOf(std::string_view title, const Html& content)
{
    return Html::element("h2", title) + content;
}

Html mutedLine(const Html& text)
{
    return Html::element(R"(p class="muted")", text);
}

Html cardOf(std::string_view title, const Html& content)
{
    return Html::element(R"(div class="card")", Html::element("h3", printable(title, 300)) + content);
}

Html cardGrid(const Html& cards)
{
    return Html::element(R"(div class="cards")", cards);
}

Html omissionNote(std::size_t shown, std::size_t all, std::string_view noun)
{
    return all <= shown ? Html()
                        : mutedLine(fmt::format("These are the first {} of {}.", grouped(shown), counted(all, noun)));
}

Html damageList(const std::vector<Problem>& problems)
{
    constexpr std::size_t mostListed = 20;
    Html list;
    for (const Problem& problem : std::span(problems).first(std::min(mostListed, problems.size())))
        list += Html::element(R"(p class="error")", "Damage, which is left out: " + problem.text());
    return list + omissionNote(mostListed, problems.size(), "damaged place");
}

Html findingsSection(const CheckReport& report, const std::function<Html(const Finding&)>& detailsOf)
{
    constexpr std::size_t mostListed = 100;
    Html list = damageList(report.problems);
    for (const Finding& finding : std::span(report.findings).first(std::min(mostListed, report.findings.size()))) {
        const bool isError = finding.severity == Finding::Severity::Error;
        const Html kind =
            Html::element(isError ? R"(b class="error")" : R"(b class="warning")", isError ? "Error " : "Warning ");
        const Html sentence = kind + Html::element("b", finding.column + finding.tensorLabel) + " " + finding.message;
        list += Html::element(R"(div class="finding")", Html::element("p", sentence) + detailsOf(finding));
    }
    if (report.findings.empty() && report.problems.empty())
        list += Html::element("p", "No findings.");
    if (report.waived > 0)
        list += mutedLine(fmt::format("{} waived.", counted(report.waived, "finding")));
    return sectionOf("Findings", list + omissionNote(mostListed, report.findings.size(), "finding"));
}

std::string comparisonTitle(const View& a, const View& b)
{
    if (a.fullName() == b.fullName())
        return distinctEnds({a.fullName()}, 1).front() + ", in two parts";
    return fmt::format("{}", fmt::join(distinctEnds({a.fullName(), b.fullName()}, 1), " against "));
}

Html sidesLine(const View& a, const View& b)
{
    const auto textOf = [](const View& side) {
        return side.fullName().string() + (side.where.empty() ? "" : ", where " + side.where);
    };
    return Html::element("p", Html::element(R"(b class="a")", "A ") + textOf(a) + " " +
                                  Html::element(R"(b class="b")", "B ") + textOf(b));
}

Html commandSection(const std::string& command)
{
    return sectionOf("To make this page again", Html::element("p", Html::element("code", command)));
}

} // namespace tensorscope
