#pragma once

#include "model/formats/framing/payload_decoder.h"
#include "model/formats/snapshot/element_spec.h"
#include "proto/snapshot.pb.h"

namespace tensorscope {

enum class ElementEncoding : std::uint8_t {
    FramePerTensor, ///< Version 2.
    OneRecord,      ///< Versions 0 and 1.
    SizesAndBlock,  ///< Version 1 with snappy.
};

/// Decodes the elements of a snapshot, with a column for each component.
class ElementDecoder final : public PayloadDecoder {
public:
    ElementDecoder(const ColumnChoice& choice, ElementEncoding encoding, std::vector<Component> components);

private:
    bool decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames) override;
    void readTensors(std::span<const std::string_view> frames);
    void cutBlock(std::string_view sizes, std::string_view block);
    void addTensor(Row row, const Component& component, const tensorflow::TensorProto& tensor, int depth);
    bool addVariant(Row row, const Component& component, const tensorflow::TensorProto& tensor, int depth);

    ElementEncoding m_encoding;
    std::vector<Component> m_components;
    tensorflow::data::experimental::SnapshotRecord m_element;
};

} // namespace tensorscope
