#pragma once

#include "model/analysis/summary/summary_text.h"
#include "model/items/roles.h"
#include "model/loader/job.h"

#include <QAbstractTableModel>

namespace tensorscope {

struct ListCell {
    QString text;
    std::optional<Number> number; ///< What it sorts and is exported by.
    Tone tone = Tone::Plain;
    std::vector<float> bars;
    QString tip;
    const char* icon = nullptr;

    static ListCell ofText(std::string_view bytes, Tone tone = Tone::Plain);
    static ListCell ofNumber(Number value);
    static ListCell ofCount(std::uint64_t count);
    static ListCell ofFigure(const Summary& summary, Figure figure);
};

/// A table of results, with one row for each item. It is a value that any thread may read.
struct ListContent {
    struct Heading {
        QString title;
        int width = 10; ///< In characters.
        bool isNumeric = true;
    };

    std::vector<Heading> headings;
    std::vector<std::size_t> items;
    /// It must own what it reads.
    std::function<ListCell(std::size_t item, int column)> cell;

    void listAll(std::size_t count);
    /// With every digit, and safe in a spreadsheet.
    std::string delimited(bool withTabs, const Progress& progress) const;
};

inline ListContent::Heading textHeading(const QString& title, int width)
{
    return {title, width, false};
}

/// Shows ListContent. Sorting runs in the background, so 100,000 rows never stall the window.
class ListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit ListModel(Activity& activity, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_shown.items.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_shown.headings.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

    Activity& activity() const { return m_activity; }
    /// Rows keep their selection for as long as their items stay.
    void setContent(ListContent content);
    const ListContent& content() const { return m_shown; }
    std::size_t itemAt(int row) const { return m_shown.items[row]; }
    QModelIndex indexOf(std::size_t item) const;

Q_SIGNALS:
    void arranged();

private:
    void arrange();
    void show(ListContent content);

    Activity& m_activity;
    ListContent m_all;
    ListContent m_shown;

    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    Job m_job{m_activity};
};

} // namespace tensorscope
