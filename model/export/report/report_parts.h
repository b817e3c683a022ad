#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/export/report/html.h"
#include "model/view/view.h"

namespace tensorscope {

/// What the pages on records and on models share.

Html sectionOf(std::string_view title, const Html& content);
Html mutedLine(const Html& text);
Html cardOf(std::string_view title, const Html& content);
Html cardGrid(const Html& cards);
/// Says so if there are more than the page shows.
Html omissionNote(std::size_t shown, std::size_t all, std::string_view noun);

/// `detailsOf` gives what follows a finding's sentence.
Html findingsSection(const CheckReport& report, const std::function<Html(const Finding&)>& detailsOf);
Html damageList(const std::vector<Problem>& problems);
/// Names the two sides, in their colours.
Html sidesLine(const View& a, const View& b);
std::string comparisonTitle(const View& a, const View& b);
Html commandSection(const std::string& command);

} // namespace tensorscope
