#include "model/analysis/content/token_text.h"
#include "model/data/text.h"
#include "model/export/safe_names.h"
#include "model/formats/content/content_kind.h"
#include "model/loader/qt_text.h"
#include "model/query/view_commands.h"
#include "views/common/file_dialogs.h"
#include "views/episodes/camera_wall.h"
#include "views/episodes/signal_grid.h"
#include "views/episodes/transport_bar.h"
#include "views/records/record_pane.h"

#include <ranges>

namespace tensorscope {
namespace {

QString textOfValues(const std::string& column, Values values, const ColumnHints& hints)
{
    if (const IdNames* vocabulary = vocabularyOf(hints, column); vocabulary && isInteger(values.dtype))
        return shown(tokenText(values, *vocabulary), 300);
    if (values.dtype != DType::String) // The vocabulary has just been taken away.
        return {};
    QStringList texts;
    for (const std::string_view text : values.strings() | std::views::take(8))
        texts << shown(text, 300);
    return texts.join(", ");
}

/// Numbers are padded, so that the files sort as they are played.
void writeFrames(const Episode& episode, const Depiction& depiction, const FileWriter& write)
{
    SafeNames stems(SafeNames::Slashes::Replace);
    const std::size_t digits = std::to_string(episode.steps - 1).size();
    for (const NamedArray& camera : episode.cameras) {
        const std::string stem = stems.take(camera.name);
        for (std::size_t step = 0; step < camera.array.rowCount(); ++step) {
            if (const std::string bytes = frameAsFile(camera, step, depiction); !bytes.empty())
                write(fmt::format("{}.{}@{:0{}}.{}", episode.record->origin.number, stem, step, digits,
                                  mediaContent(bytes).extension),
                      bytes);
        }
    }
}

/// An episode or a clip, step by step: its cameras, its text, and its numbers under one cursor.
class PlayerPane final : public RecordPane {
public:
    explicit PlayerPane(RecordSession& session)
        : RecordPane(session, tr("Player")), m_lines(new SignalGrid(session.activity())), m_reel(session.activity()),
          m_job(session.activity())
    {
        m_text->setAccessibleName(tr("Text of the step"));
        m_text->setAlignment(Qt::AlignCenter);
        m_captions->setAccessibleName(tr("Text of the record"));
        m_remarks->setAccessibleName(tr("Player remarks"));
        m_remarks->setMinimumWidth(1);
        for (QLabel* label : std::initializer_list<QLabel*>{m_captions, m_remarks})
            label->setContentsMargins(6, 0, 6, 3);
        QToolButton* asRows = toolButton(tr("A Row for Each Step"), {}, this, [this] { showStepsAsRows(); });
        QWidget* middle = stacked({Stretched{m_cameras}, m_text, m_transport});
        stack(this, {recordBar({}, {m_oneScale, asRows, m_save}), m_captions, m_remarks,
                     Stretched{splitter(Qt::Vertical, {{middle, 11}, {m_lines, 9}})}});

        m_oneScale->setFocusPolicy(Qt::TabFocus);
        m_oneScale->setToolTip(tr("Draws the dimensions of a list on one scale, in place of a lane for each"));
        connect(m_oneScale, &QCheckBox::toggled, this, [this](bool isChecked) { m_lines->setLanes(!isChecked); });
        connect(m_transport, &TransportBar::stepChanged, this, &PlayerPane::moveTo);
        connect(m_lines, &SignalGrid::stepPicked, this,
                [this](int step) { m_transport->stepBy(step - m_transport->step()); });
        connect(&m_reel, &FrameReel::decoded, this, [this](std::size_t step) {
            if (std::cmp_equal(step, m_transport->step()))
                showStep(step);
        });
        connect(&m_job, &Job::failed, this, &PlayerPane::showNothing);
        connect(&session, &RecordSession::depictionChanged, this, &LazyPane::outdate);
    }

    std::string command() const override
    {
        View view = viewOfRecord();
        view.hasRowsOfSteps = true;
        return commandFor("cat", view).text();
    }

private:
    bool suits(const Record& record) const override { return isEpisode(record, session().info()); }

    void hideEvent(QHideEvent* /*event*/) override { m_transport->setPlaying(false); }

    void keyPressEvent(QKeyEvent* event) override
    {
        const int stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
        switch (event->key()) {
        case Qt::Key_Space: return m_transport->setPlaying(!m_transport->isPlaying());
        case Qt::Key_Left: return m_transport->stepBy(-stride);
        case Qt::Key_Right: return m_transport->stepBy(stride);
        case Qt::Key_Home: return m_transport->stepBy(std::numeric_limits<int>::min());
        case Qt::Key_End: return m_transport->stepBy(std::numeric_limits<int>::max());
        default: RecordPane::keyPressEvent(event);
        }
    }

    void showNothing(const QString& reason) override
    {
        m_job.cancel();
        play(nullptr);
        m_text->setText(reason);
        m_text->show();
    }

    void showRecord(const std::shared_ptr<const Record>& record) override
    {
        const auto work = [record, records = session().reading().latest()->records](Job::Context&) {
            return std::make_shared<const Episode>(Episode::of(record, records->info()));
        };
        m_job.start(work, [this](const std::shared_ptr<const Episode>& episode) {
            if (episode->steps > 0)
                play(episode);
            else if (session().view().hasRowsOfSteps)
                showNothing(tr("Each row is one step now. Remove \"steps\" above to play whole records."));
            else
                showNothing(
                    tr("This record has no steps. To name a column that has, right-click it and look under View As."));
        });
    }

    void play(const std::shared_ptr<const Episode>& episode)
    {
        static const Episode none;
        const Episode& shownEpisode = episode ? *episode : none;
        if (shownEpisode.frameRate && (!m_episode || m_episode->frameRate != shownEpisode.frameRate))
            m_transport->setFrameRate(*shownEpisode.frameRate);
        m_episode = episode;
        m_reel.setEpisode(episode, session().depiction());
        m_cameras->setCameras(shownEpisode.cameras);
        m_lines->setEpisode(episode);
        m_transport->setSteps(static_cast<int>(shownEpisode.steps));
        m_oneScale->setHidden(shownEpisode.signalsByWidth.empty());
        m_save->setHidden(shownEpisode.cameras.empty());
        m_text->setHidden(shownEpisode.texts.empty());
        showRemarks(shownEpisode);
        moveTo(0);
    }

    void showRemarks(const Episode& episode)
    {
        QStringList captions;
        for (const auto& [name, cell] : episode.captions)
            captions << shown(name, 100) + ": " + shown(cell.values.strings().front());
        m_captions->setText(captions.join("   "));
        m_captions->setHidden(captions.isEmpty());

        QStringList remarks;
        constexpr std::size_t mostRemarks = 4;
        for (const std::string& misfit : episode.misfits | std::views::take(mostRemarks))
            remarks << shown(misfit, 300) + '.';
        if (episode.misfits.size() > mostRemarks)
            remarks << tr("And %1 more.").arg(episode.misfits.size() - mostRemarks);
        if (episode.signalsByWidth.size() > SignalGrid::mostPlots)
            remarks << tr("Only %1 of %2 lists of numbers are drawn.")
                           .arg(SignalGrid::mostPlots)
                           .arg(episode.signalsByWidth.size());
        m_remarks->setText("⚠ " + remarks.join(' '));
        m_remarks->setHidden(remarks.isEmpty());
    }

    void moveTo(int step)
    {
        m_reel.moveTo(step);
        if (m_reel.find(step))
            showStep(step);
    }

    /// All at once, so that the lines and the text are never ahead of the pictures.
    void showStep(std::size_t step)
    {
        m_cameras->showFrames(*m_reel.find(step));
        m_lines->setStep(step);
        QStringList texts;
        for (const auto& [name, list] : m_episode->texts) {
            const QString text =
                step < list.rowCount() ? textOfValues(name, list.row(step).values, session().info().hints) : QString();
            texts << (m_episode->texts.size() == 1 ? text : shown(name, 100) + ": " + text);
        }
        m_text->setText(texts.join('\n'));
    }

    void showStepsAsRows()
    {
        session().edit([](View& view) {
            view.hasRowsOfSteps = true;
            view.place.tab = "table";
        });
    }

    void saveFrames()
    {
        askForFolder(this, tr("Save the Frames In"), [this, episode = m_episode](const Path& folder) {
            saveFilesInBackground(session().activity(), folder,
                                  [episode, depiction = session().depiction()](const FileWriter& write) {
                                      writeFrames(*episode, depiction, write);
                                  });
        });
    }

    std::shared_ptr<const Episode> m_episode;
    QToolButton* m_save = toolButton(tr("Save Frames…"), {}, this, [this] { saveFrames(); });
    QCheckBox* m_oneScale = new QCheckBox(tr("One scale"));
    Label* m_captions = new Label({}, Tone::Muted);
    QLabel* m_remarks = paragraph();
    CameraWall* m_cameras = new CameraWall;
    QLabel* m_text = boldParagraph();
    TransportBar* m_transport = new TransportBar([this](int step) { return m_reel.find(step) != nullptr; });
    SignalGrid* m_lines;
    FrameReel m_reel;
    Job m_job;
};

const PaneRegistration<PlayerPane, RecordSession> playerPane({"player", QT_TRANSLATE_NOOP("Pane", "Player"), 15,
                                                              noDocks});

} // namespace

} // namespace tensorscope
