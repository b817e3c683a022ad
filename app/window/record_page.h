#pragma once

#include "app/window/page.h"
#include "views/common/list_view.h"
#include "views/plots/curves_pane.h"
#include "views/records/gallery_pane.h"
#include "views/records/inspector_pane.h"
#include "views/records/record_table_pane.h"

namespace tensorscope {

/// Wires the panes of a data set to its session and to one another.
class RecordPage final : public Page {
    Q_OBJECT

public:
    RecordPage(Source source, DecodeAs as, RecordSetPtr records, Activity& activity);
    ~RecordPage() override;

    QString status() const override;
    QString briefSize() const override;
    std::vector<File> files() const override;
    std::vector<std::pair<QString, std::string>> parts() const override;
    void shareWith(Page& split) const override;
    std::function<void(Page&)> handOver() const override;
    Place place() const override;
    void goTo(const Place& place) override;
    void select(const std::string& name) override;
    void exportSelection(bool asRepair) override;
    void compareWith(const Source& other) override;
    void addMenuEntries(QMenu* menu, const std::string& name) override;
    bool isPaused() const override { return m_session.isPaused(); }
    void resume() override { m_session.resume(); }
    void focusGoToRecord() override;

private:
    void connectPanes();
    void connectSession();
    void applyFilter(const std::string& filter) override;
    void narrowFilter(const std::string& filter);
    void showRecord(RecordNumber number);
    void takeColumns();
    void takeRows();
    void takeStatistics();
    void takeProblems();
    void takeRecord();
    void plotSelection() override;
    void loadCurves();
    void showFinding(const Finding& finding);
    Measure measure() const { return static_cast<Measure>(m_measure->currentIndex()); }
    ColumnKey selectedKey() const;
    std::optional<Histogram> selectedHistogram() const;

    RecordSession m_session;
    RecordTablePane* m_table;
    GalleryPane* m_gallery;
    ListView* m_overview;
    CurvesPane* m_curves = nullptr;
    InspectorPane* m_record;
    QComboBox* m_measure = comboBox(tr("What to plot"), {tr("Values"), tr("Lengths"), tr("Byte sizes")});
    QToolButton* m_check;
    QToolButton* m_exportRest;
    std::optional<RecordNumber> m_current;
    std::optional<RecordNumber> m_awaited;
    std::size_t m_listedColumns = 0;
    bool m_hasChosenColumn = false;
    bool m_isPlottingLogged = false;
    bool m_areDetailsComplete = false;
    Job m_curvesJob{m_activity, tr("Reading the log")};
};

} // namespace tensorscope
