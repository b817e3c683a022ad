#pragma once

#include "model/loader/job.h"

#include <qcustomplot.h>

namespace tensorscope {

/// What every plot shares: the palette's colours, a read-out, words for when it is empty, and saving.
class Plot : public QCustomPlot {
    Q_OBJECT

public:
    Plot(const QString& name, Activity& activity);

    /// Shown in place of the axes while it is not empty.
    void setMessage(const QString& text);
    /// Shows how that work has failed, or that it was stopped.
    void tellOf(const Job& job);
    const QString& message() const { return m_message; }

    /// The picture in the format that `suffix` names: ".png", ".svg" or ".pdf".
    std::string rendered(std::string_view suffix);
    /// Draws at the plot's size, for documents.
    void paintOn(QCPPainter& painter) { toPainter(&painter, width(), height()); }
    void fitPage(QPdfWriter& pdf) const;
    /// What is drawn, as CSV.
    virtual std::string numbers() const = 0;

    QSize minimumSizeHint() const override { return {80, 60}; }
    QSize sizeHint() const override { return {300, 150}; }

public Q_SLOTS:
    void copy();

Q_SIGNALS:
    /// What is under the pointer; empty when it leaves.
    void readOut(const QString& text);

protected:
    /// Sets the colours of whatever is drawn. It is called again when the palette changes.
    virtual void applyColours();
    /// QCustomPlot ignores a range that is empty or enormous, so this one pads or narrows it.
    static void setAxisRange(QCPAxis* axis, double low, double high);
    static void useLogScale(QCPAxis* axis, bool isLog);
    /// For steps, depths and indices.
    static void useWholeTicks(QCPAxis* axis);
    void styleAxis(QCPAxis* axis) const;
    void redraw();

    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    Activity& m_activity;
    QString m_message;
};

} // namespace tensorscope
