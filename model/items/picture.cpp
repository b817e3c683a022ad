#include "model/items/picture.h"

#include "model/analysis/content/picture_trial.h"
#include "model/formats/content/content_kind.h"

#include <QBuffer>
#include <QImageReader>

#include <fmt/format.h>

#include <cmath>

namespace tensorscope {

QSize reducedTo(QSize size, QSize bounds)
{
    const bool fits = !bounds.isValid() || (size.width() <= bounds.width() && size.height() <= bounds.height());
    return fits ? size : size.scaled(bounds, Qt::KeepAspectRatio).expandedTo({1, 1});
}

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

bool hasDeepGreys(std::string_view bytes)
{
    const std::string_view extension = mediaContent(bytes).extension;
    if (extension != "png" && extension != "tif")
        return false;
    QByteArray data = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
    QBuffer device(&data);
    return QImageReader(&device, QByteArray(extension.data(), std::ssize(extension))).imageFormat() ==
           QImage::Format_Grayscale16;
}

std::optional<Array> pixelValuesOf(std::string_view bytes)
{
    const Picture picture = decodePicture(bytes);
    if (!picture.fault.empty())
        return std::nullopt;
    QImage image = picture.image;
    if (image.depth() == 1)
        image.convertTo(QImage::Format_Indexed8);
    const bool isDeep = image.format() == QImage::Format_Grayscale16;
    if (image.depth() > 8 && !isDeep)
        image.convertTo(image.allGray() ? QImage::Format_Grayscale8 : QImage::Format_RGB32);

    const DType dtype = isDeep ? DType::UInt16 : image.depth() == 8 ? DType::UInt8 : DType::UInt32;
    Buffer items;
    for (int y = 0; y < image.height(); ++y)
        items.append({reinterpret_cast<const char*>(image.constScanLine(y)), image.width() * widthOf(dtype)});
    for (std::size_t alpha = 3; dtype == DType::UInt32 && alpha < items.size(); alpha += 4)
        items.data()[alpha] = 0;
    return Array::owning(dtype, {image.height(), image.width()}, std::move(items));
}

} // namespace tensorscope
