#pragma once

#include "model/items/tree_model.h"
#include "views/common/filter_bar.h"
#include "views/dialogs/export_dialog.h"
#include "views/pane.h"
#include "views/plots/selection_distribution.h"

#include <QPointer>
#include <QTabWidget>

namespace tensorscope {

/// One open source: a filter bar over the tabs of its panes, and a widget for each of the two docks.
class Page : public QWidget {
    Q_OBJECT

public:
    ~Page() override;

    Session& session() const { return *m_session; }
    const View& view() const { return m_session->view(); }
    QWidget* inspector() const { return m_inspector; }
    QWidget* distribution() const { return m_distribution; }
    /// Those that the current tab has a use for.
    Docks docks() const;
    /// The tscope command that gives what the current tab shows.
    std::string command() const;

    virtual QString status() const = 0;
    /// The number of records or parameters, for the tree.
    virtual QString briefSize() const = 0;
    virtual std::vector<File> files() const = 0;
    /// Its columns or tensors: what each is shown as, and its name.
    virtual std::vector<std::pair<QString, std::string>> parts() const = 0;
    /// The same of the selected one. The name is empty if there is none.
    virtual std::pair<QString, std::string> selectedPart() const = 0;

    /// Adds what can be done with a column or a tensor, or with an empty name with the whole source.
    virtual void addMenuEntries(QMenu* menu, const std::string& name) = 0;
    virtual void exportSelection(bool asRepair) = 0;
    void compareWith(const View& address);

    /// Lets the user pick a column or a tensor by name.
    void askForPart();
    void focusFilter() { m_filterBar->setFocus(); }
    void focusGoToRecord();
    void showNextTab(int step);
    void markFilterAsRemembered() { m_filterBar->markAsRemembered(); }

Q_SIGNALS:
    void tabShown();
    void partsAdded(const tensorscope::TreeNode::List& nodes);
    void partsCleared();
    void reloadRequested();
    void viewRequested(const tensorscope::View& view, bool seeksBadValue);

protected:
    Page(std::unique_ptr<Session> session, const QString& filterExample);

    void setDockWidgets(QWidget* inspector, SelectionDistribution* distribution);
    FilterBar& filterBar() const { return *m_filterBar; }
    /// What applying a filter does to the view.
    virtual void applyFilter(const std::string& filter, View& view) const { view.setFilter(filter); }
    /// The reverse.
    virtual std::string filterOf(const View& view) const { return view.where; }
    void showFilter() { m_filterBar->setText(filterOf(view())); }
    /// The comparison to start with.
    virtual Comparison comparisonWith(const View& address) const
    {
        return {address.paths, address.pick, address.split};
    }

private:
    void addPane(const PaneKind& kind, Pane* pane);
    void refreshTab(int tab);
    void showTabOfView();
    void noteTab();
    void tellRefusal(const View& attempt, const QString& reason);

    std::unique_ptr<Session> m_session;
    FilterBar* m_filterBar;
    QTabWidget* m_tabs = new QTabWidget;
    std::vector<const PaneKind*> m_kinds; ///< Of each tab.
    bool m_isArrangingTabs = false;
    const QWidget* m_pairOwner = nullptr; ///< The pane that last had the use of the distribution.
    QPointer<QWidget> m_inspector;
    QPointer<SelectionDistribution> m_distribution;
};

} // namespace tensorscope
