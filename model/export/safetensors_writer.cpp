#include "model/data/notation.h"
#include "model/export/writers.h"
#include "model/formats/numpy/npy_header.h"
#include "model/formats/safetensors/safetensors.h"

namespace tensorscope {

namespace {

std::string packedNibbles(std::string_view items)
{
    std::string packed(items.size() / 2, '\0');
    for (std::size_t i = 0; i < packed.size(); ++i)
        packed[i] = static_cast<char>((items[2 * i] & 0xf) | items[2 * i + 1] << 4);
    return packed;
}

} // namespace

void writeSafetensors(const TensorSet& tensors, ExportJob& job)
{
    std::vector<std::pair<TensorId, DType>> kept;
    for (const TensorId id : tensors.info().allTensors()) {
        const TensorInfo& tensor = tensors.tensor(id);
        const DType own = job.dtypeFor(tensor);
        // Two 4-bit values share a byte, which may not span rows.
        const bool isPackable = own != DType::Float4E2M1Fn || (!tensor.shape.empty() && tensor.shape.back() % 2 == 0);
        const DType dtype = (safetensorsName(own) && isPackable) || !isNumeric(own) ? own : numpyDType(own);
        if (tensor.name == "__metadata__")
            throw Error({ErrorCode::RenameNeeded}, "safetensors keeps the name \"__metadata__\" for itself.");
        if (!safetensorsName(dtype)) {
            job.leaveOut(tensor);
            continue;
        }
        if (dtype != own)
            job.note(fmt::format("\"{}\" is written as {}, since safetensors has no {}.", tensor.name, dtypeName(dtype),
                                 dtypeName(own)));
        kept.emplace_back(id, dtype);
    }
    // The widest first, which keeps every tensor aligned without the gaps that readers reject.
    std::ranges::stable_sort(kept, std::greater(), [](const auto& entry) { return widthOf(entry.second); });

    Buffer header;
    header.append(R"({"__metadata__":)");
    Json metadata = Json::object();
    for (const auto& [key, value] : tensors.info().metadata.items()) {
        if (value.is_string())
            metadata[key] = value;
    }
    metadata.emplace("format", "pt"); // Some loaders refuse metadata without it.
    header.append(notation::dump(metadata));
    std::uint64_t offset = 0;
    for (const auto& [id, dtype] : kept) {
        const TensorInfo& tensor = tensors.tensor(id);
        const std::uint64_t start = std::exchange(
            offset, offset + (dtype == DType::Float4E2M1Fn ? tensor.items() / 2 : tensor.items() * widthOf(dtype)));
        header.append(',');
        notation::appendName(header, tensor.name);
        header.append(fmt::format(R"(:{{"dtype":"{}","shape":{},"data_offsets":[{},{}]}})",
                                  safetensorsName(dtype).value_or(""), shapeText(tensor.shape), start, offset));
    }
    header.append('}');
    header.append(std::string((8 - header.size() % 8) % 8, ' '));

    job.writeOneFile([&](Sink& sink) {
        sink.write(bytesOf(std::uint64_t{header.size()}));
        sink.write(header.view());
        for (const auto& [id, dtype] : kept) {
            job.stream(tensors, id, dtype, [&sink](const Array& chunk) {
                if (chunk.dtype() == DType::Float4E2M1Fn)
                    sink.write(packedNibbles(chunk.values.bytes()));
                else
                    sink.write(chunk.values.bytes());
            });
        }
    });
}

} // namespace tensorscope
