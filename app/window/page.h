#pragma once

#include "model/export/export_request.h"
#include "model/items/tree_model.h"
#include "model/loader/tensor_cursor.h"
#include "views/common/filter_bar.h"
#include "views/common/tree_view.h"
#include "views/plots/distribution_pane.h"
#include "views/problems_pane.h"

#include <QPointer>
#include <QTabWidget>

namespace tensorscope {

/// Where the user is within a page: enough to come back to it.
struct Place {
    QString view; ///< A tab's title, in lower case.
    std::string name;
    std::string filter;
    std::optional<RecordNumber> record; ///< RecordRange::noEnd for the last.
    bool seeksNonFinite = false;
};

/// One open source: a filter bar over tabs in the middle of the window, and a pane for each of the two docks.
class Page : public QWidget {
    Q_OBJECT

public:
    const Source& source() const { return m_source; }
    const DecodeAs& decodeAs() const { return m_as; }
    QWidget* inspector() const { return m_inspector; }
    DistributionPane* distribution() const { return m_distribution; }

    virtual QString status() const = 0;
    /// The number of records or parameters, for the tree.
    virtual QString briefSize() const = 0;
    virtual std::vector<File> files() const = 0;
    /// Its columns or tensors: what each is shown as, and its name.
    virtual std::vector<std::pair<QString, std::string>> parts() const = 0;
    /// What the selected one is shown as.
    virtual QString selectedTitle() const { return shown(m_selected, 60); }
    /// Gives another split of the same data what applies to all splits.
    virtual void shareWith(Page& /*split*/) const {}
    /// Gives the page that replaces this one on reloading all that the user has set up, apart from the place.
    virtual std::function<void(Page&)> handOver() const
    {
        return [](Page&) {};
    }

    virtual Place place() const;
    /// An empty view or name leaves that as it is. What the source lacks is told as a failure.
    virtual void goTo(const Place& place);
    virtual void select(const std::string& name) = 0;
    virtual void exportSelection(bool asRepair = false) = 0;
    virtual void compareWith(const Source& other) = 0;
    /// Adds what can be done with a column or a tensor, or with an empty name with the whole source.
    virtual void addMenuEntries(QMenu* menu, const std::string& name) = 0;
    virtual bool isPaused() const = 0;
    virtual void resume() = 0;
    /// Whether the current tab has a use for the docks.
    bool wantsInspector() const { return m_docks.value(m_tabs->currentWidget()).inspector; }
    bool wantsDistribution() const { return m_docks.value(m_tabs->currentWidget()).distribution; }

    /// Lets the user pick a column or a tensor by name.
    void askForPart();
    void focusFilter() { m_filterBar->setFocus(); }
    virtual void focusGoToRecord() {}
    void showNextTab(int step);

Q_SIGNALS:
    void statusChanged();
    void moved();
    void partsAdded(const tensorscope::TreeNode::List& nodes);
    void reopenRequested(const tensorscope::DecodeAs& as);

protected:
    /// The docks that a tab has a use for.
    struct Docks {
        bool inspector;
        bool distribution;
    };
    static constexpr Docks bothDocks{true, true};
    static constexpr Docks onlyDistribution{false, true};
    static constexpr Docks noDocks{false, false};

    Page(Source source, DecodeAs as, Activity& activity, const QString& filterExample);
    /// Panes refer to what a derived page owns, so its destructor has to call this first.
    void destroyPanes();

    void addTab(QWidget* pane, const QString& title, Docks docks);
    void setTabVisible(QWidget* pane, bool isVisible) { m_tabs->setTabVisible(m_tabs->indexOf(pane), isVisible); }
    void showTab(QWidget* pane) { m_tabs->setCurrentWidget(pane); }
    /// Adds the Compare tab, in place of any earlier one.
    void showComparison(QWidget* pane);
    /// Plots both sides of a comparison, for as long as its tab is shown.
    void plotPair(const QString& name, const std::vector<DistributionSource>& sides);
    virtual void plotSelection() = 0;
    void showTroubles(Troubles troubles, const QString& state);
    void showDetails(Json json);
    /// Applies a filter that parses.
    virtual void applyFilter(const std::string& filter) = 0;
    void fail(const QString& message) const { Q_EMIT m_activity.failed(message); }
    ExportRequest baseRequest() const;
    /// A suggestion for the name of an export.
    std::string exportStem(const std::string& suffix) const;

    Source m_source;
    DecodeAs m_as;
    Activity& m_activity;
    TensorCursor m_cursor;
    FilterBar* m_filterBar;
    QTabWidget* m_tabs = new QTabWidget;
    QWidget* m_values;
    QWidget* m_heatmap;
    ProblemsPane* m_problems;
    TreeView* m_details = new TreeView(tr("Details"));
    QPointer<QWidget> m_comparison;
    QWidget* m_inspector = nullptr;
    DistributionPane* m_distribution;
    bool m_isPlottingPair = false;
    std::string m_selected;
    std::string m_filter;

private:
    QHash<const QWidget*, Docks> m_docks;
};

} // namespace tensorscope
