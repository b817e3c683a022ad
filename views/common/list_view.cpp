#include "views/common/list_view.h"

#include "model/loader/qt_text.h"
#include "views/common/file_dialogs.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QScopedValueRollback>

namespace tensorscope {

ListView::ListView(const QString& name, Activity& activity) : TableView(name), m_list(activity), m_copyJob(activity)
{
    setModel(&m_list);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    connect(&m_list, &ListModel::arranged, this, &ListView::afterArranging);
    // Not currentMoved, which comes before the selection has followed.
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!currentIndex().isValid() || !selectionModel()->hasSelection() || m_isRestoring)
            return;
        m_currentItem = m_list.itemAt(currentIndex().row());
        Q_EMIT chosen(*m_currentItem);
    });
    connect(this, &TableView::copyRequested, this, [this] {
        ListContent selected = m_list.content();
        selected.items = selectedItems();
        m_copyJob.start([selected](Job::Context& job) { return qs(selected.delimited(true, job.progress)); },
                        [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
    });
    connect(this, &TableView::menuRequested, this, [this](QMenu* menu) {
        menu->addAction(tr("Copy"), this, &TableView::copy)->setEnabled(selectionModel()->hasSelection());
        menu->addAction(tr("Save Table as CSV…"), this, [this] {
            askForTarget(this, accessibleName().toLower() + ".csv", {tr("CSV (*.csv)")}, [this](const Path& path) {
                saveInBackground(m_list.activity(), path, [content = m_list.content()](const Progress& progress) {
                    return content.delimited(false, progress);
                });
            });
        });
    });
}

std::vector<std::size_t> ListView::selectedItems() const
{
    std::vector<std::size_t> items;
    for (const auto& [first, end] : selectedRowRanges()) {
        for (int row = first; row < end; ++row)
            items.push_back(m_list.itemAt(row));
    }
    return items;
}

void ListView::chooseAgain()
{
    if (m_currentItem)
        Q_EMIT chosen(*m_currentItem);
}

void ListView::showItem(std::size_t item)
{
    m_currentItem = item;
    if (const QModelIndex index = m_list.indexOf(item);
        index.row() != currentIndex().row() || !selectionModel()->hasSelection()) {
        const QScopedValueRollback restoring(m_isRestoring, true);
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
}

void ListView::afterArranging()
{
    const std::vector<ListContent::Heading>& headings = m_list.content().headings;
    for (int column = 0; !m_isSized && column < std::ssize(headings); ++column)
        setColumnWidth(column, std::max(fontMetrics().horizontalAdvance('0') * headings[column].width,
                                        fontMetrics().horizontalAdvance(headings[column].title) + 16) +
                                   8);
    m_isSized = !headings.empty(); // Columns that go take their widths along.
    if (m_currentItem && !currentIndex().isValid())
        showItem(*m_currentItem);
}

} // namespace tensorscope
