#include "model/items/filter_pictures.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/theme.h"
#include "views/pane.h"
#include <QCheckBox>
#include <QContextMenuEvent>
#include <QPainter>
#include <QSpinBox>

namespace tensorscope {
namespace {

/// Small pictures of one size, as large as lets them all be seen.
class TileSheet final : public QWidget {
public:
    explicit TileSheet(Label* readOut) : m_readOut(readOut) { setMouseTracking(true); }

    void show(std::vector<QImage> tiles, const QString& message)
    {
        m_tiles = std::move(tiles);
        m_message = message;
        setAccessibleDescription(qs(counted(m_tiles.size(), "filter")));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), palette().base());
        painter.setPen(toneColour(palette(), Tone::Muted));
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        const std::vector<QRect> places = tilePlaces();
        for (std::size_t i = 0; i < m_tiles.size(); ++i)
            painter.drawImage(places[i], m_tiles[i]);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        const std::vector<QRect> places = tilePlaces();
        const auto found = std::ranges::find_if(places, [event](QRect place) { return place.contains(event->pos()); });
        m_readOut->setText(found == places.end() ? QString() : tr("Filter %1").arg(found - places.begin()));
    }

    void contextMenuEvent(QContextMenuEvent* event) override
    {
        QMenu* menu = popupMenu(this);
        addCopyPicture(menu, grab().toImage());
        menu->popup(event->globalPos());
    }

private:
    std::vector<QRect> tilePlaces() const
    {
        if (m_tiles.empty())
            return {};
        const auto count = static_cast<int>(m_tiles.size());
        const QSize tile = m_tiles.front().size();
        const auto gapOf = [](int zoom) { return std::clamp(zoom / 2, 1, 8); };
        const auto pitchOf = [&](int zoom) { return tile * zoom + QSize(gapOf(zoom), gapOf(zoom)); };
        const auto columnsOf = [&](int zoom) { return std::max(1, (width() - 8) / pitchOf(zoom).width()); };
        const auto fits = [&](int zoom) {
            return pitchOf(zoom).width() <= width() - 8 &&
                   ((count - 1) / columnsOf(zoom) + 1) * pitchOf(zoom).height() <= height() - 8;
        };
        int zoom = 48; // Whole, so that every value has the same size.
        while (zoom > 1 && !fits(zoom))
            --zoom;
        std::vector<QRect> places;
        places.reserve(count);
        for (int i = 0; i < count; ++i)
            places.emplace_back(QPoint(8 + i % columnsOf(zoom) * pitchOf(zoom).width(),
                                       8 + i / columnsOf(zoom) * pitchOf(zoom).height()),
                                tile * zoom);
        return places;
    }

    Label* m_readOut;
    std::vector<QImage> m_tiles;
    QString m_message;
};

/// The current kernel as a grid of its filters.
class FiltersPane final : public LazyPane {
public:
    explicit FiltersPane(TensorSession& session)
        : m_session(session), m_job(session.activity(), tr("Reading the filters"))
    {
        m_sheet->setAccessibleName(tr("Filters"));
        m_facts->setAccessibleName(tr("Filter facts"));
        m_input->setAccessibleName(tr("Input channel"));
        m_input->setPrefix(tr("input "));
        m_sharesScale->setToolTip(tr("Otherwise each filter is stretched to its own largest value"));
        stack(this, {row({m_title, m_facts, Stretched{m_readOut}, m_input, m_sharesScale}), Stretched{m_sheet}});
        connect(m_input, &QSpinBox::valueChanged, this, &LazyPane::outdate);
        connect(m_sharesScale, &QCheckBox::toggled, this, &LazyPane::outdate);
        connect(&m_job, &Job::failed, this, [this](const QString& message) { m_sheet->show({}, message); });
        connect(&session, &TensorSession::currentChanged, this, &FiltersPane::takeTensor);
        takeTensor();
    }

    bool isUseful() const override { return m_id.has_value(); }
    std::string command() const override
    {
        return commandFor("cat", m_id ? m_session.viewOf({*m_id}) : m_session.view()).text();
    }

private:
    void takeTensor()
    {
        const TensorSetInfo& info = m_session.tensors()->info();
        const std::optional<TensorId> current = m_session.current();
        m_id = current && hasFilters(info, *current) ? current : std::nullopt;
        m_title->setText(current ? shown(info.tensors[*current].label(), 200) : QString());
        m_facts->clear();
        m_input->setEnabled(m_id.has_value());
        if (m_id)
            describe(info.tensors[*m_id].shape, filterAxesOf(info, *m_id));
        Q_EMIT tabChanged();
        outdate();
    }

    void describe(const Shape& shape, KernelAxes axes)
    {
        const QSignalBlocker blocker(m_input);
        const bool hasColours = shape[axes.inputs] == 3;
        m_input->setRange(hasColours ? -1 : 0,
                          static_cast<int>(std::min<std::int64_t>(shape[axes.inputs] - 1, INT_MAX)));
        m_input->setSpecialValueText(hasColours ? tr("in colour") : QString());
        m_input->setValue(m_input->minimum());
        m_facts->setText(qs(fmt::format("{} of {} × {}, with {}", counted(shape[axes.outputs], "filter"),
                                        shape[axes.height], shape[axes.width], counted(shape[axes.inputs], "input"))));
    }

    void load() override
    {
        m_job.cancel();
        if (!m_id)
            return m_sheet->show({}, tr("Choose the kernel of a convolution under Sources."));
        const std::optional<std::int64_t> input = m_input->value() < 0 ? std::nullopt : std::optional(m_input->value());
        const auto work = [tensors = m_session.tensors(), id = *m_id, input,
                           sharesScale = m_sharesScale->isChecked()](Job::Context& job) {
            return filterPictures(readFilters(*tensors, id, input, job.progress), sharesScale);
        };
        m_job.start(work, [this](std::vector<QImage> tiles) { m_sheet->show(std::move(tiles), {}); });
    }

    TensorSession& m_session;
    std::optional<TensorId> m_id; ///< The current tensor, if it has filters.
    Label* m_title = (new Label)->bold();
    Label* m_facts = new Label({}, Tone::Muted);
    Label* m_readOut = new Label({}, Tone::Muted);
    QSpinBox* m_input = new QSpinBox;
    QCheckBox* m_sharesScale = new QCheckBox(tr("One scale"));
    TileSheet* m_sheet = new TileSheet(m_readOut);
    Job m_job;
};

const PaneRegistration<FiltersPane, TensorSession> filtersPane({"filters", QT_TRANSLATE_NOOP("Pane", "Filters"), 64,
                                                                noDocks});

} // namespace

} // namespace tensorscope
