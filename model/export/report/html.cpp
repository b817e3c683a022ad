#include "model/export/report/html.h"

#include "model/data/text.h"
#include <absl/strings/str_replace.h>

namespace tensorscope {
namespace {

constexpr std::string_view pageStyle = R"(
:root { color-scheme: light dark; --ink: #1c2330; --muted: #667085; --line: #dde1e7; --card: #f5f7fa; --a: #3376cd; --b: #d98a00; --bad: #c22f2f }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e3e6eb; --muted: #9aa3b0; --line: #3a3f47; --card: #22262c; --a: #6aa6f0; --bad: #ff7b72 }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 1150px; margin: 2em auto; padding: 0 1em }
h1, h3, p, td { overflow-wrap: anywhere }
h1 { font-size: 1.6em; margin-bottom: 0 }
h2 { font-size: 1.2em; margin-top: 1.8em; border-bottom: 1px solid var(--line) }
h3 { font-size: 1em; margin: 0 }
table { border-collapse: collapse; margin: .5em 0 }
th, td { padding: .2em .8em; text-align: left; border-bottom: 1px solid var(--line) }
th { color: var(--muted); font-weight: 500 }
code { background: var(--card); padding: .1em .4em; border-radius: 4px; font-size: .9em }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.muted { color: var(--muted); margin: .2em 0; font-size: .9em }
.error { color: var(--bad) }
.warning, .b { color: var(--b) }
.a { color: var(--a) }
.finding { border-left: 3px solid var(--line); padding: 0 1em; margin: 1em 0 }
.finding p { margin: .3em 0 }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: 12px }
.card { background: var(--card); border-radius: 8px; padding: .7em .9em; break-inside: avoid }
svg { display: block; width: 100%; font-size: 11px }
svg.bar { width: 160px; height: 12px }
svg text { fill: var(--muted) }
rect, path { fill: currentColor; fill-opacity: .7 }
polyline { fill: none; stroke: currentColor; stroke-width: 2 }
)";

} // namespace

Html::Html(std::string_view text)
    : m_markup(absl::StrReplaceAll(printable(text),
                                   {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}))
{
}

Html Html::element(std::string_view tag, const Html& content)
{
    Html html;
    html.m_markup = fmt::format("<{}>{}</{}>", tag, content.m_markup, tag.substr(0, tag.find(' ')));
    return html;
}

Html Html::table(const std::vector<std::string>& headings, const std::vector<std::vector<Html>>& rows)
{
    Html head;
    for (const std::string& heading : headings)
        head += heading.starts_with('>') ? element(R"(th class="number")", heading.substr(1)) : element("th", heading);
    Html all = element("tr", head);
    for (const std::vector<Html>& row : rows) {
        Html cells;
        for (std::size_t i = 0; i < row.size(); ++i)
            cells += element(headings.at(i).starts_with('>') ? R"(td class="number")" : "td", row[i]);
        all += element("tr", cells);
    }
    return element("table", all);
}

Html& Html::operator+=(const Html& other)
{
    m_markup += other.m_markup;
    return *this;
}

std::string Html::page(std::string_view title) const
{
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}
</body>
</html>
)",
                       Html(title).m_markup, pageStyle, m_markup);
}

} // namespace tensorscope
