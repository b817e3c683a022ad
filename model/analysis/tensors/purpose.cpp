#include "model/analysis/tensors/purpose.h"

#include <cmath>
#include <re2/re2.h>

namespace tensorscope {
namespace {

/// Not the middle of a word, as in "ensemble" and "member".
constexpr std::string_view embeddingWord = R"((^|[^A-Za-z])(?i:emb)|[a-z]Emb|(?i:embed)|(^|[/._])(wte|wpe)([/._]|$))";

} // namespace

bool hasTwoLongAxes(const TensorInfo& tensor)
{
    return tensor.items() > 0 && std::ranges::count_if(tensor.shape, [](std::int64_t size) { return size > 1; }) >= 2;
}

bool isLearned(const TensorInfo& tensor)
{
    return tensor.role == Role::Weight && !(tensor.shape.empty() && isInteger(tensor.dtype));
}

bool isWeightMatrix(const TensorInfo& tensor)
{
    static const RE2 name(R"((?i)(^|[/._])(bias|biases|beta|gamma|scale|offset|mask|mean|variance)(:0)?$)",
                          RE2::Latin1);
    return hasTwoLongAxes(tensor) && !RE2::PartialMatch(tensor.label(), name);
}

bool isEmbedding(const TensorInfo& tensor)
{
    static const RE2 name(std::string(embeddingWord) + "|(^|[/._])(shared|lm_head)([/._]|$)", RE2::Latin1);
    return tensor.shape.size() == 2 && tensor.role == Role::Weight && RE2::PartialMatch(tensor.label(), name);
}

bool isNamedAsMask(const TensorInfo& tensor)
{
    static const RE2 name("(?i)mask", RE2::Latin1);
    return RE2::PartialMatch(tensor.label(), name);
}

bool startsAsZero(const TensorInfo& tensor)
{
    static const RE2 name(
        R"((?i)(^|[/._])(bias|biases|beta|offset|mean)(:0)?$|/[12]$|lora[._]?(b|up|embedding_a)([/._]|$))",
        RE2::Latin1);
    return RE2::PartialMatch(tensor.label(), name);
}

bool isAdditiveMask(const TensorInfo& tensor, const NumberFigures& numbers)
{
    const bool isMaskShaped = tensor.shape.size() >= 2 || isNamedAsMask(tensor);
    if (!isMaskShaped || numbers.zeros == 0 || numbers.max != 0 || numbers.nan > 0 ||
        numbers.infinite != numbers.negativeInfinite)
        return false;
    const double lowShare = static_cast<double>(numbers.finite - numbers.zeros) / static_cast<double>(numbers.finite);
    const double meanOfTwoValues = static_cast<double>(numbers.min) * lowShare;
    const bool hasTwoValues = std::abs(numbers.mean - meanOfTwoValues) <= 1e-12 * std::abs(meanOfTwoValues);
    return hasTwoValues && (numbers.min < 0) != (numbers.infinite > 0);
}

bool startsAsInfinity(const TensorInfo& tensor)
{
    static const RE2 name(R"((?i)(^|[/._])(best|kth_value|(min|max)_val)([/._]|$))", RE2::Latin1);
    return tensor.items() == 1 && RE2::PartialMatch(tensor.label(), name);
}

bool isNamedAsInput(const std::string& scope)
{
    static const RE2 name(std::string(embeddingWord) + "|(^|[^A-Za-z])(?i:stem|input)", RE2::Latin1);
    return RE2::PartialMatch(scope, name);
}

} // namespace tensorscope
