#pragma once

#include "model/view/view.h"

#include <span>

namespace tensorscope {

/// The fields of a view by what they affect. A result is made anew when a part that it depends on has changed.
enum class ViewPart : std::uint8_t {
    Address,   ///< Which source it is.
    Type,      ///< What its records are decoded as.
    Reading,   ///< How columns are decoded and named.
    Rules,     ///< What checks go by, beyond the values.
    Selection, ///< Which records or tensors.
    Order,
    Columns,
    Shaping, ///< Tensors by name, and what is made of them.
    Waivers,
    Marks, ///< They count as a piece of each part whose expressions use them.
    Place,
    Comparison,
};

class ViewParts {
public:
    constexpr ViewParts() = default;
    constexpr ViewParts(std::initializer_list<ViewPart> parts)
    {
        for (const ViewPart part : parts)
            m_bits |= 1U << static_cast<unsigned>(part);
    }

    constexpr bool has(ViewPart part) const { return meets({part}); }
    constexpr bool meets(ViewParts other) const { return (m_bits & other.m_bits) != 0; }
    constexpr ViewParts with(ViewParts other) const
    {
        other.m_bits |= m_bits;
        return other;
    }

    constexpr ViewParts without(ViewParts other) const
    {
        other.m_bits = m_bits & ~other.m_bits;
        return other;
    }

private:
    unsigned m_bits = 0;
};

inline constexpr ViewParts openingParts = {ViewPart::Address, ViewPart::Type};
inline constexpr ViewParts readingParts = {ViewPart::Reading, ViewPart::Rules};
inline constexpr ViewParts tensorChoosingParts = {ViewPart::Selection, ViewPart::Order, ViewPart::Shaping};
/// All that says which values a command gets.
inline constexpr ViewParts selectingParts = openingParts.with(
    {ViewPart::Reading, ViewPart::Rules, ViewPart::Selection, ViewPart::Order, ViewPart::Columns, ViewPart::Shaping});
/// All that options can say.
inline constexpr ViewParts optionParts = selectingParts.with({ViewPart::Waivers, ViewPart::Marks});

/// One member of a View, with all that can be done to it without knowing which.
struct ViewField {
    enum class Suits : std::uint8_t { Both, Records, Tensors };
    enum class Form : std::uint8_t { Flag, One, Many };

    std::string_view key; ///< In a file, where a slash nests it. With "--", the option.
    ViewPart part;
    Suits suits;
    std::string_view placeholder;
    std::string_view help;
    Form form = Form::One;

    std::function<bool(const View&, const View&)> isSameIn;
    std::function<void(const View& from, View& to)> copy;
    /// A value for each time that the option is given. A flag that is set has one, which is empty.
    std::function<std::vector<std::string>(const View&)> arguments;
    /// These two throw Error with a reason that does not name the field.
    std::function<void(View&, const std::string&)> addArgument;
    std::function<void(View&, const Json&)> setJson;
    std::function<Json(const View&)> json;
    std::function<void(View&, const std::function<void(Path&)>&)> forEachPath;

    bool isOption() const { return key != "paths" && optionParts.has(part); }
    std::string option() const { return "--" + std::string(key); }
    bool isSetIn(const View& view) const;
    void clear(View& view) const { copy(View(), view); }
};

/// In the order in which they are written.
std::span<const ViewField> viewFields();

/// Those with an expression that may call marked().
ViewParts partsUsingMarks(const View& view);
ViewParts changedParts(const View& before, const View& after);
/// Has only those parts of `view`.
View partOf(const View& view, ViewParts parts);
void copyParts(const View& from, ViewParts parts, View& to);
void forEachPath(View& view, const std::function<void(Path&)>& visit);
/// With every path from the root, so that it means the same in any folder.
View withFullPaths(View view);

} // namespace tensorscope
