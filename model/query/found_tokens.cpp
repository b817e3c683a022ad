#include "model/query/found_tokens.h"

#include "model/query/filter/filter.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Op = Expression::Op;

struct TokenSearch {
    const std::string& column;
    const TokenReading& tokens;
    bool areSpelt;
    std::vector<bool> found;

    void markMatches(const RE2& pattern)
    {
        const SpeltText& spelt = tokens.spelt;
        re2::StringPiece match;
        for (std::size_t from = 0; from < spelt.text.size() &&
                                   pattern.Match(spelt.text, from, spelt.text.size(), RE2::UNANCHORED, &match, 1);) {
            const auto start = static_cast<std::size_t>(match.data() - spelt.text.data());
            const std::size_t end = start + match.size();
            std::size_t token = std::ranges::upper_bound(spelt.ends, start) - spelt.ends.begin();
            for (; !match.empty() && token < found.size() && spelt.startOf(token) < end; ++token)
                found[token] = true;
            from = std::max(end, start + 1);
        }
    }

    void markIds(const std::vector<Number>& sorted)
    {
        for (std::size_t token = 0; token < found.size(); ++token) {
            if (std::ranges::binary_search(sorted, Number(tokens.ids[token]), std::less()))
                found[token] = true;
        }
    }

    void follow(const Expression& node)
    {
        const auto isColumn = [this](const Expression& each) {
            return each.op == Op::ColumnName && each.text == column;
        };
        const bool isAboutColumn = std::ranges::any_of(node.operands, isColumn);
        if (areSpelt && (node.op == Op::Search || (node.op == Op::Matches && isAboutColumn)))
            markMatches(*node.pattern);
        if (node.op == Op::InSet && isAboutColumn)
            markIds(node.constants->numbers);
        for (const Expression& operand : node.operands) {
            if (node.isOneOf({Op::Equal, Op::In}) && isAboutColumn && operand.op == Op::NumberLiteral)
                markIds({operand.number});
            if (node.isOneOf({Op::And, Op::Or, Op::Any}))
                follow(operand);
        }
    }
};

} // namespace

std::vector<bool> tokensSoughtBy(const std::string& filter, const std::string& column, const TokenReading& tokens,
                                 bool areSpelt)
{
    TokenSearch search{column, tokens, areSpelt, std::vector<bool>(tokens.ids.size())};
    if (!filter.empty())
        search.follow(Filter(filter).root());
    return search.found;
}

} // namespace tensorscope
