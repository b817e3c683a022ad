#pragma once

#include "app/window/page.h"
#include "model/loader/tensors/tensor_session.h"
#include "views/common/tree_view.h"

namespace tensorscope {

class TensorPage final : public Page {
    Q_OBJECT

public:
    explicit TensorPage(std::unique_ptr<TensorSession> session);

    QString status() const override { return m_status; }
    QString briefSize() const override { return m_briefSize; }
    std::vector<File> files() const override { return tensors().tensors()->info().files; }
    std::vector<std::pair<QString, std::string>> parts() const override;
    std::pair<QString, std::string> selectedPart() const override;
    void addMenuEntries(QMenu* menu, const std::string& name) override;
    void exportSelection(bool asRepair) override;

private:
    TensorSession& tensors() const { return static_cast<TensorSession&>(session()); }
    void applyFilter(const std::string& filter, View& view) const override;
    std::string filterOf(const View& view) const override;
    void followComparison();
    Comparison comparisonWith(const View& address) const override;
    void showFacts();
    void showCount();

    TreeView* m_facts = new TreeView(tr("Tensor"));
    std::map<Path, TensorChanges> m_exports; ///< So that comparing with one of them compares like with like.
    std::string m_shownFilter;
    QString m_status;
    QString m_briefSize;
};

} // namespace tensorscope
