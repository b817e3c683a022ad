#include "model/data/json.h"

#include "model/io/error.h"
#include "model/io/wire.h"

namespace tensorscope {

Json parseJson(std::string_view text)
{
    const auto limitDepth = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > wire::maxNesting)
            throw Error("its JSON is nested past the limit of {} levels", wire::maxNesting);
        return true;
    };
    try {
        return Json::parse(text, limitDepth);
    } catch (const Json::exception& error) {
        throw Error("its JSON is malformed ({})", error.what());
    }
}

} // namespace tensorscope
