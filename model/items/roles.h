#pragma once

#include <QMetaType>

namespace tensorscope {

/// What our delegates ask of a model, beyond Qt's own roles.
enum ItemRole : int {        // NOLINT(performance-enum-size): Qt's roles are ints.
    BarsRole = Qt::UserRole, ///< QList<float>: a small histogram.
    ToneRole,                ///< Tone. Colours are the view's business, since they follow the palette.
    PictureRole,             ///< QImage.
    CaptionRole,             ///< A header's second line.
    IconNameRole,
    MarkedRole, ///< bool
};

enum class Tone : std::uint8_t { Plain, Muted, Warning, Bad };

} // namespace tensorscope

Q_DECLARE_METATYPE(tensorscope::Tone)
