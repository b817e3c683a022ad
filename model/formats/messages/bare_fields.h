#pragma once

#include "model/formats/framing/payload_decoder.h"
#include "model/io/wire.h"

namespace tensorscope {

/// The type under which --as reads messages without their definition.
inline constexpr std::string_view bareFieldsType = "fields";

/// Calls `visit` for each field that does not itself look like a message, with the numbers that lead to it, as in
/// "2/1". False if the message is malformed.
bool forEachInnermostField(std::string_view message,
                           const std::function<void(const std::string& path, const wire::Field&)>& visit);

/// Gives a column for each of those: integers, floats, or bytes as they are.
class BareFieldsDecoder final : public PayloadDecoder {
public:
    using PayloadDecoder::PayloadDecoder;

private:
    bool decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames) override;
};

} // namespace tensorscope
