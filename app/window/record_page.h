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

    /// Whether it shows the tags of a whole log, which can go on without the records being read again.
    bool canCatchUp() const;
    bool isReadingLog() const { return records().log().isWorking(); }
    void catchUp(const IndexedRecordsPtr& newer) { records().log().catchUp(newer); }

private:
    RecordSession& records() const { return static_cast<RecordSession&>(session()); }
    void takeColumns();
    void takeTags();
    void showCount();

    std::size_t m_listedColumns = 0;
    std::size_t m_listedTags = 0;
};

} // namespace tensorscope
