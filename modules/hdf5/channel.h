#pragma once

#include <nlohmann/json.hpp>
#include <span>

namespace tensorscope {

/// The helper's end of hdf5_protocol.h. It exits if the other end has gone.
namespace channel {

nlohmann::json receive();
void send(const nlohmann::json& message);
/// Bytes of the file.
void read(std::uint64_t offset, std::span<char> out);

} // namespace channel

} // namespace tensorscope
