#include "views/pane.h"

namespace tensorscope {
namespace {

std::vector<PaneKind>& registeredKinds()
{
    static std::vector<PaneKind> kinds;
    return kinds;
}

} // namespace

const std::vector<PaneKind>& paneKinds()
{
    return registeredKinds();
}

void addPaneKind(PaneKind kind)
{
    std::vector<PaneKind>& kinds = registeredKinds();
    const auto place = std::ranges::upper_bound(kinds, kind.position, {}, &PaneKind::position);
    kinds.insert(place, std::move(kind));
}

void LazyPane::outdate()
{
    m_isOutdated = !isVisible();
    if (isVisible())
        load();
}

void LazyPane::showEvent(QShowEvent* /*event*/)
{
    if (m_isOutdated)
        outdate();
}

} // namespace tensorscope
