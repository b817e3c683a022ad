#include "views/pictures/raster_bar.h"

#include "model/analysis/content/raster.h"
#include "model/loader/error_text.h"
#include "model/loader/qt_text.h"

#include <QComboBox>
#include <QLineEdit>
#include <ranges>

namespace tensorscope {
namespace {

constexpr std::array listedStretches = {RasterStretch::Mode::Automatic, RasterStretch::Mode::Percentiles,
                                        RasterStretch::Mode::Extremes, RasterStretch::Mode::ByHand};

} // namespace

RasterBar::RasterBar(RecordSession& session) : m_session(session)
{
    const auto titled = [](const QString& title) { return new Label(title, Tone::Muted); };
    m_colourControls->setLayout(
        row({titled(tr("R")), m_colours[0], titled(tr("G")), m_colours[1], titled(tr("B")), m_colours[2]}, 0));
    m_stretch->addItems({tr("Automatic stretch"), tr("2% to 98%"), tr("Least to greatest"), tr("Range by hand")});
    m_range->setMaximumWidth(14 * fontMetrics().averageCharWidth());
    m_noData->setMaximumWidth(20 * fontMetrics().averageCharWidth());
    m_noData->setToolTip(tr("The value of pixels without data, or none"));
    setLayout(row({m_colourControls, m_stretch, m_range, m_noData, Stretch()}, 0));
    layout()->setContentsMargins(6, 0, 6, 3);
    hide();

    for (QComboBox* colour : m_colours) {
        colour->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        colour->setMaximumWidth(22 * fontMetrics().averageCharWidth());
        connect(colour, &QComboBox::activated, this, &RasterBar::takeBands);
    }
    connect(m_stretch, &QComboBox::activated, this, [this](int index) {
        edit([index](PictureChoices& choices) { choices.stretch = {listedStretches.at(index)}; });
        if (m_range->isVisible()) {
            m_range->setFocus();
            m_range->selectAll();
        }
    });
    connect(m_range, &QLineEdit::editingFinished, this, &RasterBar::takeStretch);
    connect(m_noData, &QLineEdit::editingFinished, this, &RasterBar::takeNoData);
    connect(&session, &RecordSession::depictionChanged, this, &RasterBar::followView);
    connect(&session.columns(), &ColumnCatalogue::picturesAdded, this, &RasterBar::followView);
}

void RasterBar::setColumn(const std::optional<std::string>& column, bool hasNumbers)
{
    if (column == m_column && hasNumbers == m_hasNumbers)
        return;
    m_column = column;
    m_hasNumbers = hasNumbers;
    followView();
}

std::vector<std::string> RasterBar::bandsOnOffer() const
{
    std::vector<std::string> bands = m_session.columns().bands();
    if (m_column != "")
        std::erase_if(bands,
                      [this](const std::string& band) { return band != m_column && columnOfBand(band) != m_column; });
    return bands;
}

void RasterBar::followView()
{
    const std::vector<std::string> bands = bandsOnOffer();
    const PictureChoices choices = m_session.depiction().choices;
    const auto isOffered = [&bands](const std::string& band) { return std::ranges::contains(bands, band); };
    const bool areChosen = choices.bands.size() == m_colours.size() && std::ranges::all_of(choices.bands, isOffered);
    for (const auto [index, colour] : std::views::enumerate(m_colours)) {
        colour->clear();
        for (const std::string& band : bands)
            colour->addItem(shown(band, 60));
        colour->setCurrentIndex(
            static_cast<int>(areChosen ? std::ranges::find(bands, choices.bands[index]) - bands.begin() : index));
    }
    m_colourControls->setVisible(bands.size() >= m_colours.size());

    const bool isByHand = choices.stretch.mode == RasterStretch::Mode::ByHand;
    m_stretch->setCurrentIndex(
        static_cast<int>(std::ranges::find(listedStretches, choices.stretch.mode) - listedStretches.begin()));
    m_range->setText(isByHand ? qs(choices.stretch.text()) : QString());
    m_range->setVisible(isByHand);
    m_noData->setText(choices.noData ? qs(choices.noData->text()) : QString());
    setHidden(bands.empty() && !m_hasNumbers);
}

void RasterBar::takeBands()
{
    edit([this, bands = bandsOnOffer()](PictureChoices& choices) {
        choices.bands.clear();
        for (const QComboBox* colour : m_colours)
            choices.bands.push_back(bands.at(colour->currentIndex()));
    });
}

void RasterBar::takeStretch()
{
    if (m_range->isVisible())
        edit(
            [this](PictureChoices& choices) { choices.stretch = RasterStretch::parse(m_range->text().toStdString()); });
}

void RasterBar::takeNoData()
{
    edit([text = m_noData->text().trimmed().toStdString()](PictureChoices& choices) {
        choices.noData = text.empty() ? std::nullopt : std::optional(NoData::parse(text));
    });
}

void RasterBar::edit(const std::function<void(PictureChoices&)>& change)
try {
    m_session.edit([&change](View& view) { change(view.place.pictures); });
} catch (const Error& error) {
    Q_EMIT m_session.activity().failed(tr("For the picture, %1").arg(errorText(error)));
}

} // namespace tensorscope
