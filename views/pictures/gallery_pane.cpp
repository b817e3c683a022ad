#include "views/pictures/gallery_pane.h"

#include "model/analysis/checks/filter_text.h"
#include "model/query/view_commands.h"
#include "views/common/pager.h"
#include "views/common/theme.h"
#include "views/dialogs/record_dialogs.h"

#include "views/pictures/layer_bar.h"
#include "views/pictures/legend_label.h"
#include "views/records/marking.h"
#include <QSettings>
#include <QStyledItemDelegate>

namespace tensorscope {
namespace {

constexpr int tilePadding = 5;

class TileDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (index.flags() == Qt::NoItemFlags)
            return;
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        painter->fillRect(option.rect, option.palette.base());
        if (isSelected)
            painter->fillRect(option.rect, withAlpha(option.palette.color(QPalette::Highlight), 90));
        const QRect inside = option.rect.adjusted(tilePadding, tilePadding, -tilePadding, -tilePadding / 2);
        const QRect frame = inside.adjusted(0, 0, 0, -option.fontMetrics.height() - 2);
        const auto picture = index.data(PictureRole).value<QImage>();
        QRect place({}, picture.isNull() ? frame.size() : picture.size() / painter->device()->devicePixelRatio());
        place.moveCenter(frame.center());
        painter->fillRect(place, option.palette.alternateBase());
        painter->drawImage(place, picture);
        if (index.data(MarkedRole).toBool()) {
            const QRect corner(place.topLeft(), QSize(22, 22));
            painter->setPen(
                QPen(toneColour(option.palette, Tone::Warning), 4, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter->drawRect(place);
            painter->fillRect(corner, option.palette.base());
            themedIcon("mark", Tone::Warning).paint(painter, corner.adjusted(2, 2, -2, -2));
        }
        painter->setPen(toneColour(option.palette, isSelected ? Tone::Plain : index.data(ToneRole).value<Tone>()));
        painter->drawText(inside, Qt::AlignBottom | Qt::AlignHCenter,
                          option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, inside.width()));
    }
};

const PaneRegistration<GalleryPane, RecordSession> galleryRecordPane({"gallery", QT_TRANSLATE_NOOP("Pane", "Gallery"),
                                                                      20, bothDocks});

} // namespace

GalleryPane::GalleryPane(RecordSession& session)
    : m_session(session), m_model(session, devicePixelRatio()), m_choice(new PictureBox(session, tr("Picture column"))),
      m_rasterBar(new RasterBar(session)), m_narrow(toolButton(tr("Only Records That Have One"), {}, this, [this] {
          m_session.narrowFilter("not missing(" + filterName(m_choice->column().value()) + ")");
      }))
{
    m_size->setAccessibleName(tr("Picture size"));
    m_size->setRange(64, 384);
    m_size->setSingleStep(16);
    m_size->setValue(QSettings().value("gallery/size", 160).toInt());
    m_size->setFixedWidth(120);
    m_tiles->setModel(&m_model);
    m_tiles->setItemDelegate(new TileDelegate(m_tiles));
    m_tiles->horizontalHeader()->hide();
    m_tiles->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_tiles->setAlternatingRowColors(false);
    m_tiles->setSelectionBehavior(QTableView::SelectItems);
    m_tiles->setSelectionMode(QTableView::ExtendedSelection);
    m_tiles->setVerticalScrollMode(QTableView::ScrollPerPixel);
    m_tiles->setPlaceholder(tr("No records to show."));
    auto* legend = new LegendLabel(tr("Legend"));
    stack(this, {row({m_choice, toolButton(tr("Boxes…"), {}, this, [this] { askForBoxColumns(this, m_session); }),
                      toolButton(tr("Layers…"), {}, this, [this] { askForAnnotations(this, m_session); }), m_narrow,
                      Stretch(), new MarkButton(session, [this] { return selectedNumbers(); }, {m_tiles}),
                      new Pager(m_model.window(), tr("Pictures")), new Label(tr("Size"), Tone::Muted), m_size},
                     3),
                 new LayerBar(session), m_rasterBar, Stretched{m_tiles}, legend});

    m_narrow->hide();

    connect(&session.statistics(), &Result::changed, this, &GalleryPane::offerNarrowing);
    connect(&m_model, &GalleryModel::picturesLoaded, legend, [this, legend] { legend->setLegend(m_model.legend()); });
    connect(&session.current(), &RecordResult::moved, this, &GalleryPane::showCurrentRecord);
    connect(m_choice, &PictureBox::columnChanged, this, &GalleryPane::applyChoice);
    connect(m_choice, &PictureBox::columnChanged, this, &Pane::tabChanged);
    connect(m_size, &QSlider::valueChanged, this, [this](int size) {
        QSettings().setValue("gallery/size", size);
        applyChoice();
    });
    connect(m_tiles, &TableView::menuRequested, this, [](QMenu* menu, const QModelIndex& index) {
        addCopyPicture(menu, index.data(PictureRole).value<QImage>());
    });
    connect(m_tiles, &QTableView::doubleClicked, this,
            [this] { m_session.edit([](View& view) { view.place.tab = "viewer"; }); });
    connect(m_tiles, &TableView::currentMoved, this, [this](const QModelIndex& index) {
        if (const std::optional<RecordNumber> number = m_model.numberAt(index); number && !m_isFollowing)
            m_session.goToRecord(*number);
    });
}

std::string GalleryPane::command() const
{
    return commandFor("cat", m_session.view()).text();
}

std::vector<RecordNumber> GalleryPane::selectedNumbers() const
{
    std::vector<RecordNumber> numbers;
    for (const QItemSelectionRange& range : m_tiles->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom() && numbers.size() <= MarkButton::mostAtOnce; ++row) {
            for (int column = range.left(); column <= range.right(); ++column) {
                if (const std::optional<RecordNumber> number = m_model.numberAt(m_model.index(row, column)))
                    numbers.push_back(*number);
            }
        }
    }
    return numbers;
}

void GalleryPane::showCurrentRecord()
{
    const std::optional<RecordNumber> number = m_session.current().number();
    if (!number || !isVisible() || m_model.numberAt(m_tiles->currentIndex()) == number)
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    m_tiles->setCurrentIndex(m_model.reveal(*number));
}

void GalleryPane::showEvent(QShowEvent* /*event*/)
{
    showCurrentRecord();
}

void GalleryPane::resizeEvent(QResizeEvent* /*event*/)
{
    arrangeTiles();
}

void GalleryPane::applyChoice()
{
    if (const std::optional<std::string> column = m_choice->column())
        m_model.setPictures(*column, {m_size->value(), m_size->value() * 3 / 4});
    m_rasterBar->setColumn(m_choice->column());
    offerNarrowing();
    arrangeTiles();
}

void GalleryPane::offerNarrowing()
{
    const ColumnStatistics* column = m_session.statistics().of(m_choice->column().value_or(""));
    m_narrow->setVisible(column && column->profile.present < m_session.statistics().all()->records);
}

void GalleryPane::arrangeTiles()
{
    const int firstShown = std::max(0, m_tiles->rowAt(0)) * m_model.columnCount();
    const int height = m_size->value() * 3 / 4 + fontMetrics().height() + 2 * tilePadding;
    const int perRow =
        std::max(1, (width() - m_tiles->verticalScrollBar()->sizeHint().width()) / (m_size->value() + 2 * tilePadding));
    if (perRow == m_model.columnCount() && height == m_tiles->verticalHeader()->defaultSectionSize())
        return;
    m_model.setPerRow(perRow);
    m_tiles->verticalHeader()->setDefaultSectionSize(height);
    m_tiles->verticalScrollBar()->setSingleStep(height / 4);
    m_tiles->scrollTo(m_model.index(firstShown / perRow, 0), QTableView::PositionAtTop);
    showCurrentRecord();
}

} // namespace tensorscope
