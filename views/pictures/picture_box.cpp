#include "views/pictures/picture_box.h"

#include "model/analysis/content/raster.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

/// Photographs come first, then bands as colours, single bands and masks.
std::vector<std::string> picturesInOrder(const RecordSession& session)
{
    const std::vector<std::string>& bands = session.columns().bands();
    std::vector<std::string> columns = session.columns().withPictures();
    if (areOfSeveralColumns(bands))
        columns.emplace_back();
    std::ranges::stable_sort(columns, {}, [&bands](const std::string& column) {
        return std::tuple(isNamedAsMask(column), std::ranges::contains(bands, column), column.contains("depth"),
                          column.empty());
    });
    return columns;
}

} // namespace

PictureBox::PictureBox(RecordSession& session, const QString& name) : m_session(session)
{
    setAccessibleName(name);
    setFocusPolicy(Qt::TabFocus);
    setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setMaximumWidth(40 * fontMetrics().averageCharWidth());
    connect(this, &QComboBox::activated, this, [this](int index) {
        m_picked = m_columns[index];
        m_session.select(*m_picked);
        Q_EMIT columnChanged();
    });
    connect(&session.columns(), &ColumnCatalogue::picturesAdded, this, &PictureBox::fill);
    session.state().watch(&Place::selected, this, [this] { fill(); });
}

std::optional<std::string> PictureBox::column() const
{
    return currentIndex() < 0 ? std::nullopt : std::optional(m_columns[currentIndex()]);
}

void PictureBox::fill()
{
    const std::optional<std::string> before = column();
    m_columns = picturesInOrder(m_session);
    if (const std::string& selected = m_session.view().place.selected;
        !selected.empty() && std::ranges::contains(m_columns, selected))
        m_picked = selected;
    clear();
    for (const std::string& name : m_columns) {
        addItem(name.empty() ? tr("Three bands as colours") : shown(name, 100));
        if (name == m_picked)
            setCurrentIndex(count() - 1);
    }
    if (column() != before)
        Q_EMIT columnChanged();
}

} // namespace tensorscope
