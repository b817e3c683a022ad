#include "views/common/series_list.h"

#include "model/query/name_search.h"
#include "views/common/theme.h"
#include <QHeaderView>
#include <QPainter>
#include <set>

namespace tensorscope {

SeriesList::SeriesList(const QString& name) : m_search(lineEdit(tr("Search %1").arg(name.toLower()), name))
{
    m_list->setAccessibleName(name);
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setIconSize({12, 12});
    m_list->setMouseTracking(true);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setMinimumSectionSize(0);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->setColumnWidth(1, 0);
    m_search->setClearButtonEnabled(true);
    m_caption->setAccessibleName(tr("%1 read-out").arg(name));
    m_caption->setContentsMargins(6, 2, 6, 4);
    QToolButton* all = toolButton(
        tr("All"), {}, this, [this] { tickWhere([this](int row) { return !m_list->topLevelItem(row)->isHidden(); }); });
    all->setToolTip(tr("Ticks those that the search finds, and no others. A double click ticks just one."));
    QToolButton* none = toolButton(tr("None"), {}, this, [this] { tickWhere([](int) { return false; }); });
    stack(this, {row({Stretched{m_search}, all, none}, 3), Stretched{m_list}, m_caption});

    connect(m_search, &QLineEdit::textChanged, this, &SeriesList::search);
    connect(m_search, &QLineEdit::returnPressed, all, &QToolButton::click);
    connect(m_list, &QTreeWidget::itemChanged, this, &SeriesList::ticked);
    connect(m_list, &QTreeView::entered, this, [this](const QModelIndex& index) { Q_EMIT pointed(index.row()); });
    connect(m_list, &QTreeView::viewportEntered, this, [this] { Q_EMIT pointed(std::nullopt); });
    connect(m_list, &QTreeView::doubleClicked, this,
            [this](const QModelIndex& index) { tickWhere([only = index.row()](int row) { return row == only; }); });
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item)
            Q_EMIT chosen(m_list->indexOfTopLevelItem(item));
    });
}

void SeriesList::setNames(const std::vector<std::string>& names)
{
    if (names == m_names)
        return;
    const QSignalBlocker blocker(m_list);
    m_names = names;
    m_list->clear();
    for (const std::string& name : names) {
        auto* item = new QTreeWidgetItem({shown(name, 200)});
        item->setCheckState(0, Qt::Checked);
        item->setToolTip(0, plainTip(shown(name)));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        m_list->addTopLevelItem(item);
    }
    paintSwatches();
    search();
}

void SeriesList::setUnticked(const std::vector<std::string>& names)
{
    const QSignalBlocker blocker(this);
    const std::set<std::string> leftOut(names.begin(), names.end());
    tickWhere([&](int row) { return !leftOut.contains(m_names[row]); });
}

std::vector<std::string> SeriesList::unticked() const
{
    std::vector<std::string> names;
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        if (m_list->topLevelItem(row)->checkState(0) != Qt::Checked)
            names.push_back(m_names[row]);
    }
    return names;
}

void SeriesList::setValues(const QString& caption, const QStringList& values)
{
    const QSignalBlocker blocker(m_list);
    m_caption->setText(caption);
    m_list->setColumnWidth(1, values.isEmpty() ? 0 : fontMetrics().horizontalAdvance("0.000e-00") + 8);
    for (int row = 0; row < m_list->topLevelItemCount(); ++row)
        m_list->topLevelItem(row)->setText(1, values.value(row));
}

void SeriesList::setCurrent(std::size_t series)
{
    const QSignalBlocker blocker(this);
    m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(series)));
}

void SeriesList::pointAt(std::optional<std::size_t> series)
{
    const QSignalBlocker blocker(m_list);
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = m_list->topLevelItem(row);
        QFont own = font();
        own.setBold(series == static_cast<std::size_t>(row));
        for (const int column : {0, 1})
            item->setFont(column, own);
        if (own.bold())
            m_list->scrollToItem(item);
    }
}

void SeriesList::tickWhere(const std::function<bool(int row)>& isTicked)
{
    {
        const QSignalBlocker blocker(m_list);
        for (int row = 0; row < m_list->topLevelItemCount(); ++row)
            m_list->topLevelItem(row)->setCheckState(0, isTicked(row) ? Qt::Checked : Qt::Unchecked);
    }
    Q_EMIT ticked();
}

void SeriesList::search()
{
    const NameSearch words(m_search->text().toStdString());
    for (int row = 0; row < m_list->topLevelItemCount(); ++row)
        m_list->topLevelItem(row)->setHidden(!words.matches(m_names[row]));
}

void SeriesList::paintSwatches()
{
    const QSignalBlocker blocker(m_list);
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        QPixmap swatch(24, 24);
        swatch.fill(palette().color(QPalette::Base)); // An edge, so that it shows on the selection.
        QPainter(&swatch).fillRect(2, 2, 20, 20, seriesColour(palette(), row));
        QIcon icon(swatch);
        icon.addPixmap(swatch, QIcon::Selected); // Or the style would tint it.
        m_list->topLevelItem(row)->setIcon(0, icon);
    }
}

void SeriesList::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        paintSwatches();
}

void SeriesList::leaveEvent(QEvent* /*event*/)
{
    Q_EMIT pointed(std::nullopt);
}

} // namespace tensorscope
