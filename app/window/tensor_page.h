#pragma once

#include "app/window/page.h"
#include "views/common/list_view.h"
#include "views/tensors/steps_pane.h"

namespace tensorscope {

/// Wires the panes of a set of tensors to its session and to one another.
class TensorPage final : public Page {
    Q_OBJECT

public:
    /// `order` is that of the tree. `run` is null unless this is one of several saves.
    TensorPage(Source source, TensorSetPtr set, std::vector<TensorId> order, std::shared_ptr<RunSession> run,
               Activity& activity);
    ~TensorPage() override;

    QString status() const override { return m_status; }
    QString briefSize() const override { return m_briefSize; }
    std::vector<File> files() const override { return tensors().info().files; }
    std::vector<std::pair<QString, std::string>> parts() const override;
    QString selectedTitle() const override { return shown(m_cursor.tensor().label(), 60); }
    void goTo(const Place& place) override;
    void select(const std::string& name) override;
    void exportSelection(bool asRepair) override;
    void compareWith(const Source& other) override;
    void addMenuEntries(QMenu* menu, const std::string& name) override;
    bool isPaused() const override { return m_session.isPaused(); }
    void resume() override { m_session.resume(); }

Q_SIGNALS:
    /// With `other`, that save is to be compared with it.
    void saveRequested(const tensorscope::Source& save, const tensorscope::Place& place,
                       const tensorscope::Source* other);

private:
    const TensorSet& tensors() const { return *m_session.tensors(); }
    void applyFilter(const std::string& filter) override;
    void selectTensor(TensorId id);
    void listTensors();
    void takeReport();
    void plotSelection() override;
    void addSteps();

    TensorSession m_session;
    std::vector<TensorId> m_order;
    std::shared_ptr<RunSession> m_run;
    ListView* m_list;
    StepsPane* m_steps = nullptr;
    TreeView* m_facts = new TreeView(tr("Tensor"));
    std::optional<TensorId> m_current;
    std::map<Path, TensorSelection> m_exports; ///< So that comparing with one of them compares like with like.
    QString m_status;
    QString m_briefSize;
};

} // namespace tensorscope
