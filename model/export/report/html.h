#pragma once

#include <string>
#include <vector>

namespace tensorscope {

/// Markup. Any plain string that becomes one is escaped, so the user's text cannot get in as anything but text.
class Html {
public:
    Html() = default;
    Html(std::string_view text);
    Html(const std::string& text) : Html(std::string_view(text)) {}
    Html(const char* text) : Html(std::string_view(text)) {}

    /// `tag` may go on with attributes. It must not hold the user's text.
    static Html element(std::string_view tag, const Html& content = {});
    /// A heading that starts with > is of numbers.
    static Html table(const std::vector<std::string>& headings, const std::vector<std::vector<Html>>& rows);

    Html& operator+=(const Html& other);
    friend Html operator+(Html a, const Html& b) { return a += b; }

    /// A whole page that can neither load nor run anything.
    std::string page(std::string_view title) const;

private:
    std::string m_markup;
};

} // namespace tensorscope
