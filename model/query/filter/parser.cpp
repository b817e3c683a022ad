#include "model/query/filter/parser.h"

#include "model/analysis/checks/finding.h"
#include "model/data/text.h"
#include "model/io/wire.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <re2/re2.h>

#include <absl/strings/str_split.h>
#include <cmath>

namespace tensorscope {
namespace {

using Op = Expression::Op;

struct Operator {
    std::string_view name;
    Op op;
};

constexpr auto filterFunctions = std::to_array<Operator>({
    {"len", Op::Length},      {"min", Op::Min},         {"max", Op::Max},
    {"sum", Op::Sum},         {"mean", Op::Mean},       {"size", Op::Size},
    {"dtype", Op::DTypeName}, {"missing", Op::Missing}, {"isnan", Op::IsNan},
    {"isinf", Op::IsInf},     {"any", Op::Any},         {"all", Op::All},
    {"row", Op::RowNumber},   {"file", Op::FileName},   {"finding", Op::InFinding},
    {"marked", Op::Marked},   {"search", Op::Search},   {"hash", Op::Hash},
    {"if", Op::If},
});

/// It takes the position of its last operand.
template <typename... Operands>
Expression nodeOf(Op op, Operands... operands)
{
    Expression node{.op = op};
    (node.operands.push_back(std::move(operands)), ...);
    node.position = node.operands.back().position;
    return node;
}

bool isLiteral(const Expression& node)
{
    return node.isOneOf({Op::NumberLiteral, Op::StringLiteral});
}

bool isRecordNumber(const Expression& node)
{
    return node.op == Op::NumberLiteral && node.number.isInteger() && node.number >= 0 && node.number < 0x1p40;
}

/// A list after "in" may have thousands of values, as when it names a selection of scattered rows.
Expression withListAsSet(Expression node)
{
    constexpr std::size_t longestComparedInTurn = 8;
    const std::span listed = std::span(node.operands).subspan(1);
    if (node.operands.front().op == Op::RowNumber && std::ranges::all_of(listed, isRecordNumber)) {
        RowSet records;
        for (const Expression& each : listed)
            records.add(static_cast<RecordNumber>(each.number));
        return {.op = Op::InRecords, .position = node.position, .records = records};
    }
    if (listed.size() <= longestComparedInTurn || !std::ranges::all_of(listed, isLiteral))
        return node;
    const auto constants = std::make_shared<ConstantSet>();
    for (const Expression& each : listed) {
        if (each.op == Op::NumberLiteral)
            constants->numbers.push_back(each.number);
        else
            constants->strings.insert(each.text);
    }
    std::ranges::sort(constants->numbers, std::less());
    node.operands.resize(1);
    node.op = Op::InSet;
    node.constants = constants;
    return node;
}

Number numberOf(const Token& token)
{
    static const RE2 whole(R"((\d{1,37})(?:\.0*)?)");
    std::string digits;
    if (absl::int128 integer; RE2::FullMatch(token.text, whole, &digits) && absl::SimpleAtoi(digits, &integer))
        return integer;
    double real = 0;
    if (!absl::SimpleAtod(token.text, &real) || std::isinf(real))
        throw FilterError(token.position, "this number is out of range");
    return real;
}

/// In any case, and with any spaces between its words.
std::shared_ptr<const RE2> patternForPhrase(const std::string& phrase)
{
    std::vector<std::string> words = absl::StrSplit(phrase, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
    for (std::string& word : words)
        word = RE2::QuoteMeta(word);
    RE2::Options options(isUtf8(phrase) ? RE2::DefaultOptions : RE2::Latin1);
    options.set_case_sensitive(false);
    return std::make_shared<RE2>(fmt::format("{}", fmt::join(words, R"(\s+)")), options);
}

class Parser {
public:
    explicit Parser(std::string_view text) : m_text(text), m_tokens(tokenise(text)) {}

    ParsedFilter parse()
    {
        m_result.root = disjunction();
        if (next().type != Token::Type::End)
            fail("an operator is expected here, such as ==, and or or");
        return std::move(m_result);
    }

private:
    const Token& next() const { return m_tokens[m_position]; }
    [[noreturn]] void fail(const std::string& message) const { throw FilterError(next().position, message); }

    bool take(std::string_view text)
    {
        const bool isThere =
            (next().type == Token::Type::Symbol || next().type == Token::Type::Word) && next().text == text;
        m_position += isThere ? 1 : 0;
        return isThere;
    }

    std::optional<Op> takeOneOf(std::initializer_list<Operator> operators)
    {
        const auto* found = std::ranges::find_if(operators, [this](const Operator& each) { return take(each.name); });
        return found == operators.end() ? std::nullopt : std::optional(found->op);
    }

    void expect(std::string_view symbol)
    {
        if (!take(symbol))
            fail(fmt::format("\"{}\" is expected here", symbol));
    }

    std::string expectString()
    {
        if (next().type != Token::Type::Text)
            fail("a string in double quotes is expected here");
        return m_tokens[m_position++].text;
    }

    void deepen()
    {
        if (++m_depth > wire::maxNesting)
            fail(fmt::format("the filter is nested past the limit of {} levels", wire::maxNesting));
    }

    Expression nested(Expression (Parser::*rule)())
    {
        const int outer = m_depth;
        deepen();
        Expression inner = (this->*rule)();
        m_depth = outer;
        return inner;
    }

    Expression joined(Op op, std::string_view word, std::string_view symbol, Expression (Parser::*operand)())
    {
        Expression all = nodeOf(op, (this->*operand)());
        while (take(word) || take(symbol))
            all.operands.push_back((this->*operand)());
        return all.operands.size() == 1 ? std::move(all.operands.front()) : std::move(all);
    }

    Expression chained(std::initializer_list<Operator> operators, Expression (Parser::*operand)())
    {
        const int outer = m_depth;
        Expression left = (this->*operand)();
        while (const std::optional<Op> op = takeOneOf(operators)) {
            deepen();
            left = nodeOf(*op, std::move(left), (this->*operand)());
        }
        m_depth = outer;
        return left;
    }

    Expression disjunction() { return joined(Op::Or, "or", "||", &Parser::conjunction); }
    Expression conjunction() { return joined(Op::And, "and", "&&", &Parser::negation); }
    Expression negation()
    {
        return take("not") || take("!") ? nodeOf(Op::Not, nested(&Parser::negation)) : comparison();
    }
    Expression sum() { return chained({{"+", Op::Add}, {"-", Op::Subtract}}, &Parser::product); }
    Expression product()
    {
        return chained({{"*", Op::Multiply}, {"/", Op::Divide}, {"%", Op::Modulo}}, &Parser::signedValue);
    }

    Expression comparison()
    {
        Expression left = sum();
        if (const auto op = takeOneOf({{"==", Op::Equal},
                                       {"<", Op::Less},
                                       {"<=", Op::LessOrEqual},
                                       {">", Op::Greater},
                                       {">=", Op::GreaterOrEqual}}))
            return nodeOf(*op, std::move(left), sum());
        if (take("!="))
            return nodeOf(Op::Not, nodeOf(Op::Equal, std::move(left), sum()));
        if (take("~"))
            return match(std::move(left));
        if (take("not")) {
            expect("in");
            return nodeOf(Op::Not, membership(std::move(left)));
        }
        return take("in") ? membership(std::move(left)) : std::move(left);
    }

    Expression membership(Expression left)
    {
        Expression node = nodeOf(Op::In, std::move(left));
        expect("(");
        for (bool more = true; !take(")"); more = take(",")) {
            if (!more)
                expect(")");
            node.operands.push_back(nested(&Parser::sum));
        }
        return withListAsSet(std::move(node));
    }

    Expression match(Expression left)
    {
        const std::size_t position = next().position;
        Expression node = nodeOf(Op::Matches, std::move(left));
        const std::string pattern = expectString();
        RE2::Options options(isUtf8(pattern) ? RE2::DefaultOptions : RE2::Latin1);
        options.set_log_errors(false);
        node.pattern = std::make_shared<RE2>(pattern, options);
        if (!node.pattern->ok())
            throw FilterError(position, "this is not a regular expression: " + node.pattern->error());
        return node;
    }

    Expression signedValue()
    {
        if (!take("-"))
            return indexed();
        Expression operand = nested(&Parser::signedValue);
        if (operand.op != Op::NumberLiteral)
            return nodeOf(Op::Negate, std::move(operand));
        return {.position = operand.position, .number = -operand.number, .text = operand.text};
    }

    Expression indexed()
    {
        Expression value = primary();
        if (!take("["))
            return value;
        value = nodeOf(Op::Index, std::move(value), nested(&Parser::sum));
        expect("]");
        return value;
    }

    Expression primary()
    {
        if (take("(")) {
            Expression inner = nested(&Parser::disjunction);
            expect(")");
            return inner;
        }
        const Token& token = next();
        const bool isWord = token.type == Token::Type::Word;
        if (token.type == Token::Type::Symbol || token.type == Token::Type::End ||
            (isWord && RE2::FullMatch(token.text, "and|or|not|in")))
            fail("a value or a name is expected here");
        ++m_position;
        if (token.type == Token::Type::Numeral)
            return {.position = token.position, .number = numberOf(token), .text = token.text};
        if (token.type == Token::Type::Text)
            return {.op = Op::StringLiteral, .position = token.position, .text = token.text};
        if (isWord && (token.text == "true" || token.text == "false"))
            return {.position = token.position, .number = token.text == "true" ? 1 : 0};
        return isWord && take("(") ? call(token) : column(token);
    }

    Expression column(const Token& token)
    {
        const auto known =
            static_cast<std::size_t>(std::ranges::find(m_result.columns, token.text) - m_result.columns.begin());
        if (known == m_result.columns.size()) {
            m_result.columns.push_back(token.text);
            m_result.columnPositions.push_back(token.position);
        }
        return {.op = Op::ColumnName, .position = token.position, .text = token.text, .column = known};
    }

    FindingQuery findingArguments(const Token& name)
    {
        FindingQuery query{.id = expectString()};
        // A misspelt id would match nothing, so that "not finding(...)" would keep the very records it is to drop.
        if (std::ranges::count(recordChecks, query.id) == 0)
            throw FilterError(name.position,
                              fmt::format("there is no check \"{}\".{}", query.id,
                                          suggestNearest(query.id, {recordChecks.begin(), recordChecks.end()})));
        while (query.among.empty() && take(",")) {
            const auto endsArgument = [](const Token& token) {
                return token.type == Token::Type::Symbol && (token.text == "," || token.text == ")");
            };
            if (next().type == Token::Type::Text && endsArgument(m_tokens[m_position + 1])) {
                query.columns.push_back(expectString());
                continue;
            }
            const std::size_t start = next().position;
            nested(&Parser::disjunction);
            query.among = m_text.substr(start, next().position - start);
        }
        return query;
    }

    Expression call(const Token& name)
    {
        const auto* function = std::ranges::find(filterFunctions, name.text, &Operator::name);
        if (function == filterFunctions.end())
            throw FilterError(name.position, fmt::format("there is no function \"{}\".{}", name.text,
                                                         suggestNearest(name.text, filterFunctionNames())));
        Expression node{.op = function->op, .position = name.position};
        if (node.op == Op::InFinding) {
            node.finding = std::make_shared<FindingQuery>(findingArguments(name));
        } else if (node.op == Op::Search) {
            node.pattern = patternForPhrase(expectString());
            node.hints = std::make_shared<const ColumnHints>();
        } else if (!node.isOneOf({Op::RowNumber, Op::FileName, Op::Marked})) {
            do
                node.operands.push_back(nested(&Parser::disjunction));
            while (node.isOneOf({Op::If, Op::Hash}) && take(","));
        }
        if (node.op == Op::If && (node.operands.size() < 2 || node.operands.size() > 3))
            throw FilterError(name.position, "if() takes a condition and one or two values");
        if ((node.op == Op::Missing || node.op == Op::DTypeName) && node.operands.front().op != Op::ColumnName)
            throw FilterError(name.position, name.text + "() takes the name of a column");
        expect(")");
        return node;
    }

    std::string_view m_text;
    std::vector<Token> m_tokens;
    std::size_t m_position = 0;
    int m_depth = 0;
    ParsedFilter m_result;
};

} // namespace

ParsedFilter parseFilter(std::string_view text)
{
    return Parser(text).parse();
}

std::vector<std::string> filterFunctionNames()
{
    std::vector<std::string> names;
    for (const Operator& function : filterFunctions)
        names.emplace_back(function.name);
    return names;
}

} // namespace tensorscope
