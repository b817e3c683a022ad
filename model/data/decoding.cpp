#include "model/data/decoding.h"

#include "model/io/error.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>
#include <re2/re2.h>
#include <set>

namespace tensorscope {

Decoding Decoding::parse(std::string_view text)
{
    Decoding decoding;
    std::string type;
    std::string sizes;
    if (RE2::FullMatch(text, "(?s)(.+)=tensor", &decoding.column))
        return decoding;
    std::string wrapper;
    if (!RE2::FullMatch(text, R"((?s)(.+)=(zlib:|)(\w+)(\[.*\]|))", &decoding.column, &wrapper, &type, &sizes))
        throw Error(about(std::string(text), ErrorCode::BadDecoding),
                    "write COLUMN=tensor, or a dtype and a shape such as 'COLUMN=uint8[28,28,1]'.");
    decoding.isDeflated = !wrapper.empty();
    decoding.dtype = dtypeNamed(type);
    if (!decoding.dtype || !isNumeric(*decoding.dtype) || !isTensorFlowType(*decoding.dtype))
        throw Error(about(std::string(text), ErrorCode::BadDecoding),
                    "\"{}\" is not a numeric dtype such as uint8 or float32.", type);
    const std::string list = sizes.empty() ? "-1" : sizes.substr(1, sizes.size() - 2);
    for (const absl::string_view part : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
        std::int64_t number = 0;
        decoding.shape.push_back(absl::SimpleAtoi(part, &number) ? Size(number)
                                                                 : Size(std::string(absl::StripAsciiWhitespace(part))));
        if (number < -1 || std::ranges::count(decoding.shape, Size(-1)) > 1)
            throw Error(about(std::string(text), ErrorCode::BadDecoding),
                        "only one size may be -1, and no other negative.");
    }
    return decoding;
}

std::string Decoding::text() const
{
    std::vector<std::string> sizes;
    for (const Size& size : shape)
        sizes.push_back(std::visit([](const auto& value) { return fmt::format("{}", value); }, size));
    if (!dtype)
        return column + "=tensor";
    return fmt::format("{}={}{}[{}]", column, isDeflated ? "zlib:" : "", dtypeName(*dtype), fmt::join(sizes, ","));
}

std::vector<std::string> Decoding::sizeColumns() const
{
    std::vector<std::string> names;
    for (const Size& size : shape) {
        if (const auto* name = std::get_if<std::string>(&size))
            names.push_back(*name);
    }
    return names;
}

std::vector<Decoding> latestForEachColumn(std::vector<Decoding> decodings)
{
    std::set<std::string> named;
    std::ranges::reverse(decodings);
    std::erase_if(decodings, [&named](const Decoding& decoding) { return !named.insert(decoding.column).second; });
    std::ranges::reverse(decodings);
    return decodings;
}

} // namespace tensorscope
