#pragma once

#include "views/common/controls.h"
#include <QTreeWidget>

namespace tensorscope {

/// The legend of some plots, in which each line can be ticked: the runs of a log, or the families of a model.
class SeriesList : public QWidget {
    Q_OBJECT

public:
    explicit SeriesList(const QString& name);

    /// Each has the colour of its position.
    void setNames(const std::vector<std::string>& names);
    void setUnticked(const std::vector<std::string>& names);
    std::vector<std::string> unticked() const;
    /// Shows a text beside each name, under a caption. With none, the column is empty.
    void setValues(const QString& caption, const QStringList& values);
    void setCurrent(std::size_t series);
    /// Draws attention to one, as the pointer does that is on its line.
    void pointAt(std::optional<std::size_t> series);

Q_SIGNALS:
    void ticked();
    void chosen(std::size_t series);
    /// Unset when the pointer leaves.
    void pointed(std::optional<std::size_t> series);

protected:
    void changeEvent(QEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void tickWhere(const std::function<bool(int row)>& isTicked);
    void search();
    void paintSwatches();

    std::vector<std::string> m_names;
    QTreeWidget* m_list = new QTreeWidget;
    QLineEdit* m_search;
    Label* m_caption = new Label({}, Tone::Muted);
};

} // namespace tensorscope
