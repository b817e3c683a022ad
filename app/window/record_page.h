#pragma once

#include "app/window/page.h"
#include "model/loader/records/record_session.h"

namespace tensorscope {

class RecordPage final : public Page {
    Q_OBJECT

public:
    explicit RecordPage(std::unique_ptr<RecordSession> session);

    QString status() const override;
    QString briefSize() const override;
    std::vector<File> files() const override;
    std::vector<std::pair<QString, std::string>> parts() const override;
    std::pair<QString, std::string> selectedPart() const override;
    void addMenuEntries(QMenu* menu, const std::string& name) override;
    void exportSelection(bool asRepair) override;

private:
    RecordSession& records() const { return static_cast<RecordSession&>(session()); }
    void takeColumns();
    void showCount();

    std::size_t m_listedColumns = 0;
};

} // namespace tensorscope
