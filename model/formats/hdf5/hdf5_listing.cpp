#include "model/formats/hdf5/hdf5_listing.h"

#include "model/io/helper_process.h"
#include "modules/hdf5/hdf5_protocol.h"

namespace tensorscope {
namespace {

std::optional<SortedJson> receiveMessage(const HelperProcess& helper, const Progress& progress)
{
    const std::optional<Buffer> size = helper.receive(sizeof(std::uint64_t), progress);
    if (!size || load<std::uint64_t>(size->data()) > hdf5::largestMessage)
        return std::nullopt;
    const std::optional<Buffer> bytes = helper.receive(load<std::uint64_t>(size->data()), progress);
    return bytes ? std::optional(SortedJson::from_cbor(bytes->view())) : std::nullopt;
}

/// Zeros stand for what lies past the end, which no structure of HDF5's starts with.
Buffer readPadded(const StoredBytes& bytes, std::uint64_t offset, std::uint64_t count, const Progress& progress)
{
    const std::uint64_t there = std::min(count, bytes.size() - std::min(offset, bytes.size()));
    Buffer padded = bytes.read(offset, there, progress);
    std::fill_n(padded.extend(count - there), count - there, '\0');
    return padded;
}

} // namespace

bool startsAsHdf5(const File& file, const Progress& progress)
{
    constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
    if (file.head().starts_with(signature))
        return true;
    // A block of the writer's own may come first. Only where something suggests so is that worth more reads.
    const Path suffix = file.path().extension();
    const bool mayHaveUserBlock = file.head().starts_with("MATLAB 7.3") || suffix == ".h5" || suffix == ".hdf5";
    for (std::uint64_t offset = 512; mayHaveUserBlock && offset < file.size(); offset *= 2) {
        if (file.read(offset, signature.size(), progress).view() == signature)
            return true;
    }
    return false;
}

bool runHdf5Job(const StoredBytes& bytes, const SortedJson& request, const std::function<void(SortedJson&)>& take,
                const Progress& progress)
try {
    const HelperProcess helper(hdf5::helperName);
    std::string encoded;
    SortedJson::to_cbor(request, encoded);
    helper.send(std::string(bytesOf(std::uint64_t{encoded.size()})) + encoded);
    if (!receiveMessage(helper, progress))
        throw Error("The part of Tensorscope for HDF5 does not start. Install it again.");
    while (std::optional<SortedJson> message = receiveMessage(helper, progress)) {
        if (message->contains("done"))
            return true;
        if (!message->contains("read")) {
            take(*message);
            continue;
        }
        const auto count = message->at("count").get<std::uint64_t>();
        if (count > bytes.size() + MiB)
            return false;
        helper.send(readPadded(bytes, message->at("read"), count, progress).view());
    }
    return false;
} catch (const SortedJson::exception&) {
    return false;
}

} // namespace tensorscope
