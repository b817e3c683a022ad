#pragma once

#include "model/formats/framing/payload_decoder.h"
#include "model/formats/tensor_proto/tensor_proto.h"

namespace tensorscope {

/// For records that are each one serialized tensor.
class TensorDecoder final : public PayloadDecoder {
public:
    using PayloadDecoder::PayloadDecoder;

private:
    bool decode(Row row, const RecordOrigin& /*origin*/, std::span<const std::string_view> frames) override
    {
        if (!parseMessage(frames.front(), m_proto) || m_proto.dtype() == tensorflow::DT_INVALID)
            return false;
        try {
            add(row, "tensor", decodeTensor(m_proto));
        } catch (const Damage&) {
            return false; // The record has passed its checksum, so its bytes are what was written.
        }
        return true;
    }

    tensorflow::TensorProto m_proto;
};

} // namespace tensorscope
