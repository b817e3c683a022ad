#include "model/formats/pytorch/torch_files.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/pytorch/pickled_tensor.h"
#include "model/formats/pytorch/pickled_tree.h"
#include "model/formats/stored/model_config.h"
#include "model/formats/stored/weight_map.h"
#include "model/formats/stored/zip_archive.h"

namespace tensorscope {
namespace {

bool startsAsLegacyFile(const File& file)
{
    constexpr std::string_view magicNumber = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
    return file.head().starts_with('\x80') && file.head().substr(0, 32).find(magicNumber) != std::string_view::npos;
}

void addPickle(const Pickle& pickle, const StorageFinder& findStorage, const File& file, AssembledTensors& tensors,
               const Progress& progress)
{
    PickledTensorAdder adder(tensors, findStorage, file.path());
    const auto add = [&adder](TensorInfo tensor, const Pickled& value) { adder.add(std::move(tensor), value); };
    const Json others = walkPickle(pickle, add, progress);
    TensorSetInfo& info = tensors.draft();
    info.metadata.update(others);
    for (const char* key : {"iter", "iter_num", "iteration", "step", "global_step"}) {
        if (others.contains(key) && others[key].is_number_integer())
            info.step = others[key];
    }
}

void addArchive(const File& file, AssembledTensors& tensors, const Progress& progress)
{
    const ZipArchive archive(file, progress);
    const auto isPickle = [](const auto& entry) {
        return entry.first.ends_with("/data.pkl") && std::ranges::count(entry.first, '/') == 1;
    };
    const auto found = std::ranges::find_if(archive.members, isPickle);
    if (found == archive.members.end())
        throw Error(about(file.path()), "is a zip archive without a data.pkl, so torch.save() did not write it.");
    const std::string folder = found->first.substr(0, found->first.find('/') + 1);
    const bool hasChecksums = found->second.crc != 0; // They can be turned off.
    const Buffer pickled = archive.read(found->second, maxPickleBytes, progress, hasChecksums);
    ByteCursor cursor(pickled.view());
    const Pickle pickle(cursor, progress);

    const ZipMember* order = archive.find(folder + "byteorder");
    const bool isBigEndian =
        order && !order->isCut && archive.read(*order, MiB, progress, hasChecksums).view() == "big";
    std::map<std::string, StoredBytesPtr> storages;
    const auto findStorage = [&](const StorageReference& storage) {
        const ZipMember* member = archive.find(folder + "data/" + storage.key);
        if (!member)
            throw Damage("{}", archive.problem ? "the file is cut short before its values"
                                               : "its storage is not in the archive");
        StoredBytesPtr& bytes = storages[storage.key];
        if (!bytes)
            bytes = archive.open(*member, hasChecksums);
        return FlatLayout{.bytes = bytes, .bigEndian = isBigEndian, .ownsChecksum = true};
    };
    addPickle(pickle, findStorage, file, tensors, progress);
    tensors.draft().hasChecksums = hasChecksums;
    if (archive.problem)
        tensors.draft().problems.push_back(*archive.problem);
}

/// After the pickle comes a list of keys, and then each storage as its number of items and its bytes, little-endian.
void addLegacyFile(const File& file, AssembledTensors& tensors, const Progress& progress)
{
    ByteCursor cursor(file, progress);
    for (int preamble = 0; preamble < 3; ++preamble) // The magic number, a version and the writer's type sizes.
        const Pickle skipped(cursor, progress);
    const Pickle pickle(cursor, progress);
    const Pickle keys(cursor, progress);

    std::map<std::string, StorageReference, std::less<>> described;
    for (const Pickled& value : pickle.values()) {
        if (value.kind == Pickled::Kind::Persistent && !value.items.empty() && value.item(0).text == "storage") {
            const StorageReference storage = StorageReference::of(value);
            described.emplace(storage.key, storage);
        }
    }
    std::map<std::string, std::uint64_t, std::less<>> offsets;
    std::uint64_t offset = cursor.position();
    for (const Pickled* key : keys.root().items) {
        const auto storage = described.find(key->text);
        if (storage == described.end() || offset + sizeof(std::uint64_t) > file.size())
            break;
        const std::size_t width = storage->second.dtype == DType::Untyped ? 1 : widthOf(storage->second.dtype);
        if (load<std::uint64_t>(file.read(offset, sizeof(std::uint64_t), progress).data()) ==
            storage->second.bytes / width)
            offsets.emplace(key->text, offset + sizeof(std::uint64_t));
        offset += sizeof(std::uint64_t) + storage->second.bytes;
    }
    const auto bytes = std::make_shared<const StoredBytes>(file);
    const auto findStorage = [&](const StorageReference& storage) {
        if (!offsets.contains(storage.key))
            throw Damage("the file is cut short or damaged where its storage should be");
        return FlatLayout{.bytes = bytes, .offset = offsets[storage.key]};
    };
    addPickle(pickle, findStorage, file, tensors, progress);
}

void addTorchFile(const File& file, AssembledTensors& tensors, const Progress& progress)
try {
    if (file.path().extension() == ".distcp") // It starts as one of the many archives in it.
        throw Error(about(file.path()), "is a part of a distributed checkpoint, which is unsupported. Convert it with "
                                        "\"python -m torch.distributed.checkpoint.format_utils dcp_to_torch\".");
    if (startsAsLegacyFile(file)) {
        addLegacyFile(file, tensors, progress);
    } else if (file.head().starts_with("PK\3\4")) {
        addArchive(file, tensors, progress);
    } else {
        refuseForeignFile(file, progress);
        throw Error(about(file.path()), "does not start as a file of torch.save() does. Copy it again.");
    }
    tensors.draft().files.push_back(file);
} catch (const PastLimit& limit) {
    throw Error(about(file.path()), "is not read: {}.", limit.what());
} catch (const Damage& damage) {
    throw Error(about(file.path()), "cannot be read: {}. Copy it again.", damage.what());
}

} // namespace

bool startsAsTorchFile(const File& file)
{
    const std::string_view first = firstZipName(file.head());
    const std::string_view inFolder = first.substr(first.find('/') + 1);
    // TorchScript writes its storages first.
    const bool startsWithStorage = inFolder == "data/0" && file.head().substr(30 + first.size()).starts_with("FB");
    return startsAsLegacyFile(file) ||
           (file.head().starts_with("PK\3\4") && (first.ends_with("/data.pkl") || startsWithStorage));
}

TensorSetPtr openTorchFile(const Path& path, Survey& survey)
{
    const auto tensors = std::make_shared<AssembledTensors>("PyTorch", path, KernelOrder::OIHW);
    addTorchFile(survey.open(path), *tensors, survey.progress());
    addModelConfig(tensors->draft(), survey);
    return tensors;
}

TensorSetPtr openTorchIndex(const Path& index, Survey& survey)
{
    const auto tensors = std::make_shared<AssembledTensors>("PyTorch", index, KernelOrder::OIHW);
    const WeightMap map = WeightMap::read(index, survey);
    addShards(map, *tensors, survey, [&](const File& shard) { addTorchFile(shard, *tensors, survey.progress()); });
    addUnheldNames(map, *tensors);
    addModelConfig(tensors->draft(), survey);
    return tensors;
}

} // namespace tensorscope
