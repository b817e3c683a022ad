#pragma once

#include "modules/pictures/picture_decoders.h"

#include <string>

namespace tensorscope {

/// Decodes a picture of any format that mediaContent() knows. One that we have no decoder for passes, without a size.
PictureTrial tryPicture(std::string_view bytes, TrialDepth depth = TrialDepth::Pixels);
/// Why it is not Decoded.
std::string faultOf(const PictureTrial& trial, std::string_view bytes);
/// Such as "TIFF", if tf.io.decode_image rejects pictures of this kind however sound they are; otherwise empty.
std::string kindThatTensorFlowRejects(std::string_view bytes);

} // namespace tensorscope
