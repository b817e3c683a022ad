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
        const std::optional<Array> tensor = tensorIfConsistent(m_proto);
        if (tensor)
            add(row, "tensor", *tensor);
        return tensor.has_value();
    }

    tensorflow::TensorProto m_proto;
};

} // namespace tensorscope
