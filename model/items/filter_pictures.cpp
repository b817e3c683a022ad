#include "model/items/filter_pictures.h"

#include <cmath>

namespace tensorscope {
namespace {

double largestFinite(std::span<const double> values)
{
    double largest = std::numeric_limits<double>::min();
    for (const double value : values)
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    return largest;
}

QRgb filterPixel(std::span<const double> channels, double largest)
{
    if (!std::ranges::all_of(channels, [](double value) { return std::isfinite(value); }))
        return qRgb(0xff, 0, 0xd0);
    const auto level = [&](std::size_t channel) {
        return static_cast<int>(std::lround(127.5 + 127.5 * (channels[channel] / largest)));
    };
    if (channels.size() == 3)
        return qRgb(level(0), level(1), level(2));
    const QRgb full = channels[0] < 0 ? 0x2166ac : 0xb2182b;
    const auto blend = [&](int end) {
        return static_cast<int>(std::lround(std::lerp(247.0, end, std::abs(channels[0]) / largest)));
    };
    return qRgb(blend(qRed(full)), blend(qGreen(full)), blend(qBlue(full)));
}

} // namespace

std::vector<QImage> filterPictures(const FilterBank& bank, bool sharesScale)
{
    const std::int64_t size = bank.height * bank.width * bank.channels;
    const double largestOfAll = largestFinite(bank.values);
    std::vector<QImage> pictures;
    for (std::int64_t filter = 0; filter < bank.count; ++filter) {
        const std::span values = std::span(bank.values).subspan(filter * size, size);
        const double largest = sharesScale ? largestOfAll : largestFinite(values);
        QImage& picture =
            pictures.emplace_back(static_cast<int>(bank.width), static_cast<int>(bank.height), QImage::Format_RGB32);
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x)
                picture.setPixel(
                    x, y, filterPixel(values.subspan((y * bank.width + x) * bank.channels, bank.channels), largest));
        }
    }
    return pictures;
}

} // namespace tensorscope
