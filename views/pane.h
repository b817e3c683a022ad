#pragma once

#include "model/loader/distribution.h"
#include "model/loader/session.h"

#include <QIcon>
#include <QWidget>

namespace tensorscope {

/// One tab of a page. Panes work together only through the session's view, so each stands alone.
class Pane : public QWidget {
    Q_OBJECT

public:
    /// False keeps its tab out of sight, until there is something for it to show.
    virtual bool isUseful() const { return true; }
    /// What its tab says in brackets after the title.
    virtual QString remark() const { return {}; }
    virtual QIcon icon() const { return {}; }
    /// The tscope command that gives what it shows.
    virtual std::string command() const = 0;

Q_SIGNALS:
    /// Its usefulness, remark or icon.
    void tabChanged();
    void exportRequested(bool asRepair);
    /// For the user to pick a column or a tensor by name.
    void partRequested();
    /// For another source. With `seeksBadValue`, its cursor goes on to the first value that is not finite.
    void viewRequested(const tensorscope::View& view, bool seeksBadValue);
    /// To plot these in place of the selection, for as long as this tab is shown.
    void pairChosen(const QString& name, const std::vector<tensorscope::DistributionSource>& sides);
};

/// A pane whose work is done only while it is on screen.
class LazyPane : public Pane {
    Q_OBJECT

public:
    /// Says that what it shows is out of date.
    void outdate();

protected:
    virtual void load() = 0;
    void showEvent(QShowEvent* event) override;

private:
    bool m_isOutdated = true;
};

/// The docks that a tab has a use for.
struct Docks {
    bool inspector;
    bool distribution;
};

inline constexpr Docks bothDocks{true, true};
inline constexpr Docks onlyInspector{true, false};
inline constexpr Docks onlyDistribution{false, true};
inline constexpr Docks noDocks{false, false};

struct PaneKind {
    std::string_view id; ///< Views store it and --view takes it, so it never changes.
    const char* title;   ///< For translating in the context "Pane".
    int position;        ///< Among the tabs, the least first.
    Docks docks;
    /// Gives null for data that it has nothing to do with.
    std::function<Pane*(Session&)> create;
};

/// In the order of their tabs.
const std::vector<PaneKind>& paneKinds();
void addPaneKind(PaneKind kind);

/// A pane's own file has one of these as a constant, which makes it a tab of every such session that it suits.
template <typename PaneClass, typename SessionClass>
struct PaneRegistration {
    explicit PaneRegistration(PaneKind kind, bool (*suits)(const SessionClass&) = nullptr)
    {
        kind.create = [suits](Session& session) -> Pane* {
            auto* own = qobject_cast<SessionClass*>(&session);
            return own && (!suits || suits(*own)) ? new PaneClass(*own) : nullptr;
        };
        addPaneKind(std::move(kind));
    }
};

} // namespace tensorscope
