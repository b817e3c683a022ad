#include "model/items/picture.h"

#include "model/analysis/content/content_kind.h"
#include "model/analysis/content/picture_trial.h"
#include "model/data/numbers.h"

#include <QBuffer>
#include <QImageReader>

#include <fmt/format.h>

#include <cmath>

namespace tensorscope {
namespace {

QSize reducedTo(QSize size, QSize bounds)
{
    const bool fits = !bounds.isValid() || (size.width() <= bounds.width() && size.height() <= bounds.height());
    return fits ? size : size.scaled(bounds, Qt::KeepAspectRatio).expandedTo({1, 1});
}

} // namespace

Picture decodePicture(std::string_view bytes, QSize bounds)
{
    const Content content = mediaContent(bytes);
    if (content.kind != Content::Kind::Picture)
        return {.fault = bytes.empty() ? "it is empty" : "it is in no picture format"};
    [[maybe_unused]] static const bool isLimitSet = (QImageReader::setAllocationLimit(2048), true);
    QByteArray data = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
    QBuffer device(&data);
    QImageReader reader(&device, QByteArray(content.extension.data(), std::ssize(content.extension)));
    reader.setAutoTransform(false);

    // Qt's decoders fill in what is missing and say nothing, where TensorFlow's fail.
    const bool endsAsItShould = bytes.ends_with("\xff\xd9") || bytes.ends_with("IEND\xae\x42\x60\x82");
    const PictureTrial trial = tryPicture(bytes, endsAsItShould ? TrialDepth::Header : TrialDepth::Pixels);
    Picture picture{.size = reader.size(), .isCutShort = trial.outcome == PictureTrial::Outcome::CutShort};
    if (trial.outcome != PictureTrial::Outcome::Decoded)
        picture.fault = faultOf(trial, bytes);
    if (trial.outcome == PictureTrial::Outcome::TooLarge)
        return picture;
    picture.exifWouldTurnIt = reader.transformation() != QImageIOHandler::TransformationNone;
    if (picture.size.isValid() && reducedTo(picture.size, bounds) != picture.size)
        reader.setScaledSize(reducedTo(picture.size, bounds));
    picture.image = reader.read();
    if (picture.image.isNull() && picture.fault.empty())
        picture.fault = fmt::format("the {} cannot be decoded", content.name);
    return picture;
}

bool isPictureShaped(const Array& array)
{
    const Shape& shape = array.layout.shape;
    if (!isNumeric(array.dtype()) || !array.layout.splits.empty() || shape.size() < 2 || shape[0] < 4 || shape[1] < 4 ||
        shape[0] * shape[1] > maxPicturePixels)
        return false;
    return shape.size() == 2 ? array.dtype() == DType::UInt8
                             : shape.size() == 3 && (shape[2] == 1 || shape[2] == 3 || shape[2] == 4);
}

Picture pictureOfArray(const Array& array, QSize bounds)
{
    float low = 0;
    float high = isFloat(array.dtype()) ? 1 : 255;
    forEachBlock<float>(array.values, [&](auto block) {
        for (const float item : block) {
            low = std::isfinite(item) ? std::min(low, item) : low;
            high = std::isfinite(item) ? std::max(high, item) : high;
        }
    });
    std::vector<uchar> levels;
    levels.reserve(array.values.size);
    forEachBlock<float>(array.values, [&](auto block) {
        for (const double item : block)
            levels.push_back(std::isfinite(item) ? static_cast<uchar>((item - low) * 255 / (double{high} - low) + 0.5)
                                                 : 0);
    });

    const Shape& shape = array.layout.shape;
    const std::int64_t channels = shape.size() == 3 ? shape[2] : 1;
    const QImage::Format format = channels == 1   ? QImage::Format_Grayscale8
                                  : channels == 3 ? QImage::Format_RGB888
                                                  : QImage::Format_RGBA8888;
    const QSize size(static_cast<int>(shape[1]), static_cast<int>(shape[0]));
    const QImage image(levels.data(), size.width(), size.height(), shape[1] * channels, format);
    const QSize reduced = reducedTo(size, bounds);
    return {reduced == size ? image.copy() : image.scaled(reduced, Qt::IgnoreAspectRatio, Qt::SmoothTransformation),
            size};
}

void enlarge(Picture& picture, QSize bounds)
{
    const QSize size = picture.image.size().scaled(bounds, Qt::KeepAspectRatio);
    if (!picture.image.isNull() && size.width() > picture.image.width())
        picture.image = picture.image.scaled(size, Qt::IgnoreAspectRatio,
                                             size.width() >= 3 * picture.image.width() ? Qt::FastTransformation
                                                                                       : Qt::SmoothTransformation);
}

std::optional<Picture> pictureInCell(const Array& cell, QSize bounds)
{
    if (isPictureShaped(cell))
        return pictureOfArray(cell, bounds);
    if (cell.dtype() == DType::String && cell.values.size > 0 &&
        mediaContent(cell.values.strings().front()).kind == Content::Kind::Picture)
        return decodePicture(cell.values.strings().front(), bounds);
    return std::nullopt;
}

} // namespace tensorscope
