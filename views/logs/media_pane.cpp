#include "model/analysis/logs/logged_media.h"
#include "views/logs/tag_pane.h"
#include "views/records/value_viewer.h"
#include <QSlider>
#include <QSpinBox>

namespace tensorscope {
namespace {

/// Logged pictures, sound and text, a step at a time.
class MediaPane final : public TagPane {
public:
    explicit MediaPane(RecordSession& session)
        : TagPane(session, {Logged::Picture, Logged::Audio, Logged::Text}), m_job(session.activity())
    {
        m_slider->setAccessibleName(tr("Step"));
        m_step->setAccessibleName(tr("Step shown"));
        m_item->setAccessibleName(tr("Item"));
        std::array<QWidget*, mostRuns> widgets{};
        for (std::size_t i = 0; i < mostRuns; ++i) {
            m_viewers.at(i) = new ValueViewer(session.cursor());
            m_lags.at(i) = new Label({}, Tone::Warning);
            m_lags.at(i)->setContentsMargins(6, 0, 6, 0);
            widgets.at(i) = stacked({m_lags.at(i), Stretched{m_viewers.at(i)}});
        }
        arrange(widgets, row({Stretched{m_slider}, m_step, m_item}));
        connect(m_slider, &QSlider::valueChanged, this, &MediaPane::loadStep);
        connect(&m_job, &Job::failed, this, [this](const QString& message) {
            m_items.clear();
            for (ValueViewer* viewer : m_viewers)
                viewer->clear(message);
        });
        connect(m_item, &QSpinBox::valueChanged, this, &MediaPane::showItems);
    }

private:
    void showSeries(const std::vector<SeriesPtr>& series) override
    {
        // It stays at the end as more is logged, and otherwise at its step.
        const bool wasAtEnd = m_steps.empty() || m_slider->value() == m_slider->maximum();
        const std::int64_t before = m_steps.empty() ? 0 : m_steps[m_slider->value()];
        m_series = series;
        m_steps.clear();
        for (const SeriesPtr& each : series)
            std::ranges::transform(each->moments, std::back_inserter(m_steps), &Moment::step);
        std::ranges::sort(m_steps);
        m_steps.erase(std::unique(m_steps.begin(), m_steps.end()), m_steps.end());
        const QSignalBlocker blocker(m_slider);
        m_slider->setRange(0, std::max(static_cast<int>(m_steps.size()) - 1, 0));
        m_slider->setValue(wasAtEnd ? m_slider->maximum()
                                    : static_cast<int>(std::ranges::lower_bound(m_steps, before) - m_steps.begin()));
        m_slider->setEnabled(m_steps.size() > 1);
        m_step->setMinimumWidth(m_steps.empty() ? 0 : fontMetrics().horizontalAdvance(stepText(m_steps.back())) + 4);
        loadStep();
    }

    static QString stepText(std::int64_t step) { return tr("step %1").arg(qs(rounded(step))); }

    void loadStep()
    {
        const std::int64_t step = m_steps.empty() ? 0 : m_steps[m_slider->value()];
        m_step->setText(m_steps.empty() ? QString() : stepText(step));
        const auto work = [series = m_series, step](Job::Context& job) {
            std::vector<MediaItem> items;
            items.reserve(series.size());
            for (const SeriesPtr& each : series)
                items.push_back(mediaAt(*each, step, job.progress));
            return items;
        };
        m_job.start(work, [this, step](std::vector<MediaItem> items) {
            m_items = std::move(items);
            std::size_t most = 1;
            for (std::size_t i = 0; i < m_items.size(); ++i) {
                most = std::max(most, m_items[i].items.values.size);
                m_lags.at(i)->setText(tr("Last logged at %1").arg(stepText(m_items[i].step)));
                m_lags.at(i)->setVisible(m_items[i].record && m_items[i].step != step);
            }
            const QSignalBlocker blocker(m_item);
            m_item->setRange(1, static_cast<int>(most));
            m_item->setSuffix(tr(" of %1").arg(most));
            m_item->setVisible(most > 1);
            showItems();
        });
    }

    void showItems()
    {
        const auto index = static_cast<std::size_t>(m_item->value() - 1);
        for (std::size_t i = 0; i < m_items.size(); ++i) {
            const MediaItem& own = m_items[i];
            if (!own.record)
                m_viewers.at(i)->clear(tr("Nothing had been logged by then."));
            else if (index >= own.items.values.size)
                m_viewers.at(i)->clear(tr("This run logged fewer."));
            else
                m_viewers.at(i)->showValue({.record = own.record, .value = {.array = own.items.row(index)}});
        }
    }

    std::vector<SeriesPtr> m_series;
    std::vector<std::int64_t> m_steps; ///< Of them all, rising.
    std::vector<MediaItem> m_items;
    QSlider* m_slider = new QSlider(Qt::Horizontal);
    Label* m_step = new Label;
    QSpinBox* m_item = new QSpinBox;
    std::array<ValueViewer*, mostRuns> m_viewers{};
    std::array<Label*, mostRuns> m_lags{};
    Job m_job;
};

const PaneRegistration<MediaPane, RecordSession> mediaPane({"media", QT_TRANSLATE_NOOP("Pane", "Media"), 3, noDocks},
                                                           LogPane::suits);

} // namespace

} // namespace tensorscope
