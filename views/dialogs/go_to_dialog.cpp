#include "views/dialogs/go_to_dialog.h"

#include "views/common/controls.h"
#include "views/common/table_view.h"

#include <QDialog>

namespace tensorscope {
namespace {

class GoToDialog final : public QDialog {
public:
    GoToDialog(QWidget* parent, const QStringList& names, const std::function<void(int)>& chosen)
        : QDialog(parent), m_names(names)
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(tr("Go To"));
        QLineEdit* search = lineEdit(tr("Name"), tr("Part of a column's or a tensor's name"));
        m_matches.setSourceModel(&m_names);
        m_matches.setFilterCaseSensitivity(Qt::CaseInsensitive);
        m_list->setModel(&m_matches);
        m_list->horizontalHeader()->hide();
        m_list->horizontalHeader()->setStretchLastSection(true);
        m_list->setEditTriggers(QTableView::NoEditTriggers);
        m_list->setSelectionMode(QTableView::SingleSelection);
        m_list->setPlaceholder(tr("No name matches."));
        m_list->selectRow(0);
        stack(this, {row({search}), Stretched{m_list}});
        resize(520, 380);

        const auto go = [this, chosen] {
            if (const QModelIndex index = m_matches.mapToSource(m_list->currentIndex()); index.isValid()) {
                accept();
                chosen(index.row());
            }
        };
        connect(search, &QLineEdit::returnPressed, this, go);
        connect(m_list, &QTableView::activated, this, go);
        connect(search, &QLineEdit::textChanged, this, [this](const QString& text) {
            m_matches.setFilterFixedString(text);
            m_list->selectRow(0);
        });
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
            m_list->selectRow(m_list->currentIndex().row() + (event->key() == Qt::Key_Up ? -1 : 1));
        else
            QDialog::keyPressEvent(event);
    }

private:
    QStringListModel m_names;
    QSortFilterProxyModel m_matches;
    TableView* m_list = new TableView(tr("Names"));
};

} // namespace

void askWhereToGo(QWidget* parent, const QStringList& names, const std::function<void(int)>& chosen)
{
    (new GoToDialog(parent, names, chosen))->open();
}

} // namespace tensorscope
