#include "model/analysis/content/picture_choices.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"
#include "views/pictures/legend_label.h"
#include "views/records/record_pane.h"
#include "views/tokens/token_view.h"
#include "views/tokens/vocabulary_offer.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>

namespace tensorscope {
namespace {

void fillWithColumns(QComboBox& box, const std::vector<std::string>& columns, const std::string& chosen)
{
    box.clear();
    for (const std::string& name : columns) {
        box.addItem(name == noColumn ? QObject::tr("nothing") : shown(name, 100));
        if (name == chosen)
            box.setCurrentIndex(box.count() - 1);
    }
}

/// One record's token ids as text.
class TokensPane final : public RecordPane {
public:
    explicit TokensPane(RecordSession& session)
        : RecordPane(session, tr("Tokens")), m_offer(new VocabularyOffer(session)), m_job(session.activity())
    {
        m_summary->setAccessibleName(tr("Token summary"));
        m_readOut->setAccessibleName(tr("Token"));
        m_part->setAccessibleName(tr("Part"));
        m_part->setPrefix(tr("part "));
        for (QComboBox* box : {m_columnBox, m_colourBox})
            box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        for (QWidget* control : std::initializer_list<QWidget*>{m_columnBox, m_colourBox, m_folds})
            control->setFocusPolicy(Qt::TabFocus);
        m_view->setFocusProxy(this);
        auto* copy = new QAction(this);
        copy->setShortcut(QKeySequence::Copy);
        copy->setShortcutContext(Qt::WidgetShortcut);
        addAction(copy);
        QToolButton* load = toolButton(tr("Load Vocabulary…"), {}, this, [this] {
            if (!m_column.empty())
                m_offer->askForOther(m_column);
        });
        stack(this,
              {recordBar({m_columnBox}, {m_part, new Label(tr("Colour by"), Tone::Muted), m_colourBox, m_folds, load}),
               m_offer, Stretched{m_view}, m_legend, row({m_summary, Stretch(), m_readOut})});

        connect(copy, &QAction::triggered, m_view, &QTextEdit::copy);
        connect(m_columnBox, &QComboBox::activated, this,
                [this](int index) { this->session().select(m_columns[index]); });
        connect(m_colourBox, &QComboBox::activated, this, [this](int index) {
            this->session().edit([&](View& view) { view.place.tokenColour = m_colourings[index]; });
        });
        connect(m_folds, &QCheckBox::clicked, this, [this](bool folds) {
            this->session().edit([folds](View& view) { view.place.showsPadding = !folds; });
        });
        connect(m_part, &QSpinBox::valueChanged, this, [this](int part) { m_view->showPart(m_page, part - 1); });
        connect(m_view, &TokenView::readOut, m_readOut, &QLabel::setText);
        connect(&m_job, &Job::failed, this, &TokensPane::showNothing);
        connect(&session.selection(), &SelectionResult::accepted, this, &LazyPane::outdate);
        session.state().watch(&Place::selected, this, [this] { outdate(); });
        session.state().watch(&Place::tokenColour, this, [this] { outdate(); });
        session.state().watch(&Place::showsPadding, this, [this] { outdate(); });
    }

private:
    bool suits(const Record& record) const override { return !tokenColumnsOf(record, session().info().hints).empty(); }

    void changeEvent(QEvent* event) override
    {
        if (event->type() == QEvent::PaletteChange)
            showLegend();
    }

    void showNothing(const QString& reason) override
    {
        m_job.cancel();
        m_offer->withdraw();
        present(nullptr);
        m_view->setPlaceholderText(reason);
    }

    /// The user's choice, or else a mask if the record has one.
    std::string chooseColouring(const Record& record)
    {
        m_colourings = listsAlongside(record, m_column);
        std::string chosen = place().tokenColour;
        if (chosen != noColumn && !std::ranges::contains(m_colourings, chosen))
            chosen = !m_colourings.empty() && isNamedAsTokenMask(m_colourings.front()) ? m_colourings.front()
                                                                                       : std::string(noColumn);
        m_colourings.emplace(m_colourings.begin(), noColumn);
        fillWithColumns(*m_colourBox, m_colourings, chosen);
        return chosen == noColumn ? "" : chosen;
    }

    void showRecord(const std::shared_ptr<const Record>& record) override
    {
        const ColumnHints& hints = session().info().hints;
        m_columns = tokenColumnsOf(*record, hints);
        if (m_columns.empty())
            return showNothing(
                tr("This record has no tokens. To read a list of ids as such, right-click it and load a vocabulary."));
        if (std::ranges::contains(m_columns, place().selected))
            m_column = place().selected;
        else if (!std::ranges::contains(m_columns, m_column))
            m_column = m_columns.front();
        fillWithColumns(*m_columnBox, m_columns, m_column);
        m_folds->setChecked(!place().showsPadding);

        const TokenPage::Request request{.record = record,
                                         .column = m_column,
                                         .alongside = chooseColouring(*record),
                                         .vocabulary =
                                             vocabularyOf(hints, m_column) ? hints.at(m_column).names : nullptr,
                                         .filter = session().selection().records() ? session().view().where : "",
                                         .foldsPadding = !place().showsPadding};
        m_job.start([request](Job::Context&) { return std::make_shared<const TokenPage>(TokenPage::of(request)); },
                    [this](const std::shared_ptr<const TokenPage>& page) {
                        if (page->request.vocabulary || page->reading.ids.empty())
                            m_offer->withdraw();
                        else
                            m_offer->offerFor(m_column, std::ranges::max(page->reading.ids));
                        m_view->setPlaceholderText(tr("This list is empty."));
                        present(page);
                    });
    }

    /// It opens at the first token that the filter has found.
    void present(const std::shared_ptr<const TokenPage>& page)
    {
        m_page = page;
        const std::span<const TokenPage::Look> looks =
            page ? std::span(page->looks) : std::span<const TokenPage::Look>();
        const auto found = std::ranges::find(looks, true, &TokenPage::Look::isFound);
        const std::size_t part = found == looks.end() ? 0 : (found - looks.begin()) / TokenView::runsInPart;
        const auto parts = static_cast<int>((looks.size() + TokenView::runsInPart - 1) / TokenView::runsInPart);
        const QSignalBlocker quiet(m_part);
        m_part->setRange(1, std::max(1, parts));
        m_part->setValue(static_cast<int>(part) + 1);
        m_part->setSuffix(tr(" of %1").arg(parts));
        m_part->setVisible(parts > 1);
        m_view->showPart(page, part);
        m_summary->setText(page ? page->summary : QString());
        showLegend();
    }

    void showLegend()
    {
        std::vector<LegendEntry> entries;
        for (std::size_t i = 0; m_page && i < m_page->colouredValues.size(); ++i)
            entries.push_back({seriesColour(palette(), i), QString::number(m_page->colouredValues[i], 'g', 10)});
        m_legend->setEntries(entries);
    }

    std::vector<std::string> m_columns;
    std::vector<std::string> m_colourings;
    std::string m_column;
    std::shared_ptr<const TokenPage> m_page;
    QComboBox* m_columnBox = comboBox(tr("Token column"));
    QComboBox* m_colourBox = comboBox(tr("Colour tokens by"));
    QCheckBox* m_folds = new QCheckBox(tr("Fold padding"));
    QSpinBox* m_part = new QSpinBox;
    VocabularyOffer* m_offer;
    TokenView* m_view = new TokenView;
    LegendLabel* m_legend = new LegendLabel(tr("Legend"));
    Label* m_summary = new Label({}, Tone::Muted);
    Label* m_readOut = new Label;
    Job m_job;
};

const PaneRegistration<TokensPane, RecordSession> tokensPane({"tokens", QT_TRANSLATE_NOOP("Pane", "Tokens"), 22,
                                                              onlyDistribution});

} // namespace

} // namespace tensorscope
