#include "model/items/token_page.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/loader/qt_text.h"
#include "model/query/found_tokens.h"

#include <ranges>

namespace tensorscope {
namespace {

/// Those that are not dimmed, if they are few enough to be segments or classes.
std::vector<double> valuesToColour(const std::vector<double>& values)
{
    constexpr std::size_t mostColours = 64;
    std::set<double> different;
    for (const double value : values) {
        if (value > 0)
            different.insert(value);
        if (value < 0 || value != std::floor(value) || different.size() > mostColours)
            return {};
    }
    return different.size() > 1 ? std::vector(different.begin(), different.end()) : std::vector<double>();
}

QString figureOf(double value)
{
    return QString::number(value, 'g', 10);
}

} // namespace

TokenPage TokenPage::of(Request request)
{
    TokenPage page{std::move(request)};
    const Request& asked = page.request;
    const Values ids = asked.record->find(asked.column)->values;
    if (const Array* list = asked.record->find(asked.alongside);
        list && !asked.alongside.empty() && list->values.size == ids.size) {
        page.alongside.resize(ids.size);
        convertNumbers(list->values, page.alongside.data());
    }
    page.reading = TokenReading::of(ids, asked.vocabulary.get(), asked.foldsPadding, page.alongside);
    page.colouredValues = valuesToColour(page.alongside);

    // Labels mark what is not trained on with -100, and 0 is a token among them.
    const bool hasNegatives = std::ranges::any_of(page.alongside, [](double value) { return value < 0; });
    const auto isDim = [hasNegatives](double value) { return hasNegatives ? value < 0 : value == 0; };
    const std::vector<bool> found =
        tokensSoughtBy(asked.filter, asked.column, page.reading, asked.vocabulary != nullptr);
    for (const TokenRun& run : page.reading.runs) {
        Look& look = page.looks.emplace_back();
        look.isFound = std::ranges::contains(found | std::views::drop(run.first) | std::views::take(run.count), true);
        if (page.alongside.empty())
            continue;
        look.isDim = isDim(page.alongside[run.first]);
        look.colour =
            std::ranges::lower_bound(page.colouredValues, page.alongside[run.first]) - page.colouredValues.begin();
    }

    QStringList parts = {qs(counted(ids.size, "token"))};
    if (const auto dimmed = std::ranges::count_if(page.alongside, isDim); dimmed > 0)
        parts << QObject::tr("%1 dimmed, where %2 is %3")
                     .arg(qs(grouped(dimmed)), shown(asked.alongside, 60),
                          hasNegatives ? QObject::tr("negative") : "0");
    if (const auto hits = std::ranges::count(found, true); hits > 0)
        parts << QObject::tr("%1 in what the filter found").arg(qs(grouped(hits)));
    page.summary = parts.join("; ");
    return page;
}

QString TokenPage::textOf(std::size_t run) const
{
    const TokenRun& own = reading.runs[run];
    if (own.kind != TokenRun::Kind::Text)
        return QChar::Nbsp + shown(own.text, 200).replace(' ', QChar::Nbsp) + QChar::Nbsp;
    QStringList lines;
    for (const auto line : std::views::split(own.text, '\n'))
        lines << shown(std::string_view(line), 500);
    return lines.join("↵\n");
}

QString TokenPage::describe(std::size_t run) const
{
    const TokenRun& own = reading.runs[run];
    const std::size_t described = own.kind == TokenRun::Kind::Padding ? 1 : own.count;
    QStringList ids;
    for (const std::int64_t id : std::span(reading.ids).subspan(own.first, described)) {
        const std::string* name = request.vocabulary ? request.vocabulary->find(id) : nullptr;
        ids << QString::number(id) + (name ? " “" + shown(*name, 60) + "”" : QString());
    }
    QStringList parts = {
        QObject::tr("id %1").arg(ids.join(" + ")),
        own.count == 1
            ? QObject::tr("position %1").arg(qs(grouped(own.first)))
            : QObject::tr("positions %1 to %2").arg(qs(grouped(own.first)), qs(grouped(own.first + own.count - 1)))};
    if (!alongside.empty())
        parts << shown(request.alongside, 60) + ' ' + figureOf(alongside[own.first]);
    return parts.join("  ·  ");
}

} // namespace tensorscope
