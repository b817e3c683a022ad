#include "views/tensors/tensor_menus.h"

#include "model/export/export_preview.h"
#include "model/loader/qt_text.h"
#include "views/common/file_dialogs.h"
#include "views/tensors/histogram_sheet.h"

#include "model/analysis/matrices/filter_bank.h"
#include <QClipboard>
#include <QGuiApplication>

namespace tensorscope {

void addTensorEntries(QMenu* menu, TensorSession& session, const std::string& name)
{
    const auto addTab = [&](const QString& title, const std::string& tab) {
        menu->addAction(title, &session, [&session, name, tab] {
            session.edit([&](View& view) {
                view.place.tab = tab;
                view.place.selected = name;
            });
        });
    };
    menu->addSeparator();
    addTab(QObject::tr("Show Values"), "values");
    addTab(QObject::tr("Show Heatmap"), "heatmap");
    const TensorSetInfo& info = session.tensors()->info();
    if (const std::optional<TensorId> id = info.find(name); id && matrixFormOf(info, *id)) {
        addTab(QObject::tr("Show Health"), "health");
        if (hasFilters(info, *id))
            addTab(QObject::tr("Show Filters"), "filters");
        else
            addTab(QObject::tr("Show the Neighbours of a Row"), "neighbours");
    }
    menu->addAction(QObject::tr("Copy Key"), &session,
                    [name] { QGuiApplication::clipboard()->setText(qs(textForClipboard(name))); });
}

void addTensorSetEntries(QMenu* menu, QWidget* owner, TensorSession& session)
{
    menu->addSeparator();
    QAction* save = menu->addAction(QObject::tr("Save All Histograms…"), owner, [owner, &session] {
        askForTarget(owner, "histograms.pdf", {QObject::tr("PDF (*.pdf)"), QObject::tr("CSV (*.csv)")},
                     [owner, &session](const Path& path) { saveAllHistograms(owner, session, path); });
    });
    save->setEnabled(session.figures().report() != nullptr);
}

} // namespace tensorscope
