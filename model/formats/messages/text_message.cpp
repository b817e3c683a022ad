#include "model/formats/messages/text_message.h"

#include "model/io/error.h"
#include "model/io/text_file.h"
#include "model/io/wire.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

namespace tensorscope {
namespace {

struct FirstParseError final : google::protobuf::io::ErrorCollector {
    std::string text;

    void AddError(int line, int /*column*/, const std::string& message) override
    {
        if (text.empty())
            text = fmt::format("line {}: {}", line + 1, message);
    }
};

} // namespace

void readTextMessage(const File& file, google::protobuf::Message& message, const Progress& progress)
{
    FirstParseError error;
    google::protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&error);
    parser.AllowUnknownField(true);
    parser.SetRecursionLimit(wire::maxNesting);
    if (!parser.ParseFromString(readText(file, progress), &message))
        throw Error("{}: is not a {}: {}", file.path().string(), message.GetDescriptor()->name(), error.text);
}

} // namespace tensorscope
