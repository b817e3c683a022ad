#include "model/items/inspection_trees.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/tree_view.h"
#include "views/pane.h"

namespace tensorscope {
namespace {

/// The files of a source, and the metadata that they store.
class DetailsPane final : public Pane {
public:
    explicit DetailsPane(Session& session) : m_session(session)
    {
        stack(this, {m_tree});
        connect(&session, &Session::detailsChanged, this, &DetailsPane::refresh);
        refresh();
    }

    std::string command() const override { return commandFor("info", m_session.view()).text(); }

private:
    void refresh() { m_tree->showNodes(jsonTree(std::make_shared<const Json>(m_session.details()))); }

    Session& m_session;
    TreeView* m_tree = new TreeView(tr("Details"));
};

const PaneRegistration<DetailsPane, Session> detailsPane({"details", QT_TRANSLATE_NOOP("Pane", "Details"), 90,
                                                          noDocks});

} // namespace

} // namespace tensorscope
