#include "model/formats/checkpoint/v1_checkpoint.h"

#include "model/formats/checkpoint/slices.h"
#include "model/formats/checkpoint/table.h"
#include "model/formats/checkpoint/tensor_names.h"
#include "model/formats/messages/message_json.h"
#include "model/formats/stored/stored_tensors.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/formats/tfrecord/shard_names.h"

namespace tensorscope {
namespace {

class V1Checkpoint final : public StoredTensorSet {
public:
    V1Checkpoint(const std::vector<Path>& paths, Survey& survey)
    {
        m_info = {.format = "V1 checkpoint",
                  .path = paths.front(),
                  .problems = missingShards(paths, survey),
                  .kernelOrder = KernelOrder::HWIO};
        std::map<std::string, Listed> listed;
        for (const Path& path : paths) {
            m_tables.emplace_back(m_info.files.emplace_back(survey.open(path)), survey.progress());
            list(listed, survey.progress());
        }
        for (auto& [name, entry] : listed) {
            m_keys.push_back(std::move(entry.keys));
            add(std::move(entry.tensor), std::move(entry.storage));
        }
        nameTensors(m_info.tensors);
    }

private:
    struct Listed {
        TensorInfo tensor;
        Storage storage{.encoded = true};
        std::vector<std::string> keys;
    };

    static tensorflow::SavedTensorSlices lookUp(const Table& table, const std::string& wanted, const Progress& progress)
    {
        tensorflow::SavedTensorSlices found;
        bool isThere = false;
        if (const Table::Block* block = table.blockFor(wanted)) {
            table.readBlock(
                *block,
                [&](const std::string& key, std::string_view value) {
                    isThere |= key == wanted && parseMessage(value, found);
                },
                progress);
        }
        if (!isThere)
            throw Damage("the table lacks an entry that it lists");
        return found;
    }

    void list(std::map<std::string, Listed>& listed, const Progress& progress)
    try {
        const Table& table = m_tables.back();
        const tensorflow::SavedTensorSlices header = lookUp(table, "", progress);
        if (!header.has_meta())
            throw Error("{}: is a bundle's index under another name. Rename it to PREFIX.index, beside its data files.",
                        m_info.files.back().path().string());
        m_info.metadata["versions"] = messageJson(header.meta().versions());
        for (const tensorflow::SavedSliceMeta& meta : header.meta().tensor()) {
            Listed& entry = listed[meta.name()];
            entry.tensor = {meta.name(), dtypeFromNumber(meta.type()), decodeShape(meta.shape())};
            for (const tensorflow::TensorSliceProto& slice : meta.slice()) {
                const Table::Block* block = table.blockFor(entry.keys.emplace_back(sliceKey(meta.name(), slice)));
                Piece& piece = entry.storage.pieces.emplace_back(
                    Piece{sliceBox(slice, entry.tensor.shape), static_cast<std::uint32_t>(m_tables.size() - 1)});
                piece.offset = block ? block->offset : 0;
                piece.size = block ? block->size : 0;
            }
        }
    } catch (const Damage& damage) {
        throw Error("{}: its list of tensors cannot be read: {}. Copy it again, or use another save.",
                    m_info.files.back().path().string(), damage.what());
    }

    Array decode(TensorId id, const Piece& piece, const Progress& progress) const override
    {
        const std::string& key = m_keys[id][&piece - storage(id).pieces.data()];
        return decodeTensor(lookUp(m_tables[piece.file.value_or(0)], key, progress).data().data(), tensor(id).dtype,
                            shapeOf(piece.place));
    }

    std::vector<Table> m_tables;
    std::vector<std::vector<std::string>> m_keys; ///< Of each tensor's pieces.
};

} // namespace

TensorSetPtr openV1Checkpoint(const std::vector<Path>& files, Survey& survey)
{
    return std::make_shared<V1Checkpoint>(files, survey);
}

} // namespace tensorscope
