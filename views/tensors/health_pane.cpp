#include "model/analysis/matrices/spectrum.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/pane.h"
#include "views/plots/line_plot.h"

namespace tensorscope {
namespace {

/// By position, from `first` on.
std::vector<CurvePoint> pointsOf(const std::vector<double>& values, double first = 0)
{
    constexpr double mostPoints = 100'000;
    std::vector<CurvePoint> points;
    points.reserve(values.size());
    for (const double value : values)
        points.push_back({first + static_cast<double>(points.size()), value});
    return thinned(points, std::floor(static_cast<double>(points.size()) / mostPoints));
}

struct MatrixHealth {
    BySide<std::vector<Curve>> curves;
    std::optional<Int8Errors> errors; ///< Unset if the matrix is not finite.
};

MatrixHealth healthOf(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress)
{
    progress.begin(2 * tensors.tensor(id).bytes);
    const MatrixProfile profile = profileMatrix(tensors, id, form, progress);
    MatrixHealth health;
    for (const Side side : bothSides) {
        LineFigures lines = profile.lines[side];
        for (std::size_t i = 0; i < lines.norms.size(); ++i)
            lines.largest[i] = std::isfinite(lines.norms[i]) ? lines.largest[i] : lines.norms[i];
        health.curves[side] = {{"norm", 0, {pointsOf(lines.norms)}},
                               {"largest magnitude", 1, {pointsOf(lines.largest)}}};
    }
    if (profile.isFinite())
        health.errors = int8Errors(tensors, id, profile, progress);
    return health;
}

/// "90% of the sum of squares is in 12 of 128 directions, and 99% in 40."
QString spectrumText(const std::vector<double>& values)
{
    double whole = 0;
    for (const double value : values)
        whole += value * value;
    const auto directionsFor = [&](double share) {
        std::size_t count = 0;
        for (double held = 0; count < values.size() && held < share * whole; ++count)
            held += values[count] * values[count];
        return qs(grouped(count));
    };
    return QObject::tr("90% of the sum of squares is in %1 of %2 directions, and 99% in %3.")
        .arg(directionsFor(0.9), qs(grouped(values.size())), directionsFor(0.99));
}

/// The current tensor as a matrix: the size of its rows and columns, its singular values, and what int8 would cost.
class HealthPane final : public LazyPane {
public:
    explicit HealthPane(TensorSession& session)
        : m_session(session),
          m_lines{new LinePlot(tr("By row"), session.activity()), new LinePlot(tr("By column"), session.activity())},
          m_spectrum(new LinePlot(tr("Singular values"), session.activity())),
          m_compute(toolButton(tr("Work Out the Singular Values"), {}, this, [this] { loadSpectrum(); })),
          m_job(session.activity(), tr("Measuring the matrix")),
          m_spectrumJob(session.activity(), tr("Working out singular values"))
    {
        auto* readOut = new Label({}, Tone::Muted);
        m_int8->setAccessibleName(tr("Int8 error"));
        m_ranks->setAccessibleName(tr("Directions"));
        m_spectrum->setLogScale(true);
        QWidget* spectrum = stacked({row({Stretched{m_ranks}, m_compute}), Stretched{m_spectrum}});
        QWidget* lines = splitter(Qt::Horizontal, {{m_lines.rows, 1}, {m_lines.columns, 1}});
        stack(this, {row({m_title, m_facts, Stretched{readOut}}), row({m_int8}),
                     Stretched{splitter(Qt::Vertical, {{lines, 5}, {spectrum, 4}})}});

        for (const Side side : bothSides) {
            connect(m_lines[side], &Plot::readOut, readOut, &QLabel::setText);
            connect(m_lines[side], &LinePlot::pointClicked, this,
                    [this, side](std::size_t, double line) { showLine(side, std::llround(line)); });
        }
        connect(m_spectrum, &Plot::readOut, readOut, &QLabel::setText);
        connect(&m_job, &Job::failed, this, &HealthPane::showMessage);
        connect(&m_job, &Job::stoppedByUser, this, [this] { showMessage(tr("Stopped.")); });
        connect(&m_spectrumJob, &Job::failed, m_spectrum, &Plot::setMessage);
        connect(&m_spectrumJob, &Job::stoppedByUser, this, &HealthPane::offerSpectrum);
        connect(&session, &TensorSession::currentChanged, this, &LazyPane::outdate);
    }

    std::string command() const override
    {
        const std::optional<TensorId> id = m_session.current();
        return commandFor("health", id ? m_session.viewOf({*id}) : m_session.view())
            .addFlag("--spectrum", m_hasSpectrum)
            .text();
    }

private:
    void showMessage(const QString& message)
    {
        m_lines.rows->setMessage(message);
        m_lines.columns->setMessage(" ");
        m_spectrum->setMessage(" ");
    }

    void load() override
    {
        m_job.cancel();
        m_spectrumJob.cancel();
        m_hasSpectrum = false;
        m_compute->hide();
        for (QLabel* label : {m_title, m_facts, m_int8, m_ranks})
            label->clear();
        m_id = m_session.current().value_or(0);
        if (!m_session.current())
            return showMessage(tr("Choose a matrix or a kernel under Sources."));
        const TensorInfo& tensor = m_session.tensors()->tensor(m_id);
        m_title->setText(shown(tensor.label(), 200));
        try {
            m_form = requireMatrixForm(m_session.tensors()->info(), m_id);
        } catch (const Error& error) {
            return showMessage(shown(error.what()));
        }
        const QString shape = qs(shapeText(tensor.shape));
        m_facts->setText(
            tensor.shape.size() == 2
                ? shape
                : tr("%1 as a matrix %2").arg(shape, qs(shapeText({m_form.size.rows, m_form.size.columns}))));
        showMessage(tr("Reading…"));
        m_job.start([tensors = m_session.tensors(), id = m_id,
                     form = m_form](Job::Context& job) { return healthOf(*tensors, id, form, job.progress); },
                    [this](MatrixHealth health) { display(std::move(health)); });
    }

    void display(MatrixHealth health)
    {
        m_lines.rows->setCurves(std::move(health.curves.rows), tr("row"));
        m_lines.columns->setCurves(std::move(health.curves.columns), tr("column"));
        if (!health.errors)
            return m_spectrum->setMessage(
                tr("It has NaN, infinity or values whose squares overflow, so there are no more figures."));
        const auto percent = [](double share) { return QString::number(100 * share, 'f', 2) + '%'; };
        m_int8->setText(
            tr("int8 would change it by %1 with one scale, %2 with one for each row, and %3 with one for each column.")
                .arg(percent(health.errors->perTensor), percent(health.errors->perLine.rows),
                     percent(health.errors->perLine.columns)));
        constexpr double quickWork = 2e9; // In multiplications: about a quarter of a second.
        const auto items = static_cast<double>(m_form.size.rows * m_form.size.columns);
        if (items * static_cast<double>(m_form.shorterSide()) <= quickWork)
            loadSpectrum();
        else
            offerSpectrum();
    }

    void offerSpectrum()
    {
        m_compute->show();
        m_spectrum->setMessage(tr("The singular values of a matrix this large take a while."));
    }

    void loadSpectrum()
    {
        m_compute->hide();
        m_spectrum->setMessage(tr("Working…"));
        const auto work = [tensors = m_session.tensors(), id = m_id, form = m_form](Job::Context& job) {
            return singularValues(*tensors, id, form, job.progress);
        };
        m_spectrumJob.start(work, [this](const std::vector<double>& values) {
            m_hasSpectrum = true;
            m_ranks->setText(spectrumText(values));
            m_spectrum->yAxis->setLabel(tr("singular value"));
            m_spectrum->setCurves({{"singular value", 0, {pointsOf(values, 1)}}}, tr("direction"));
        });
    }

    void showLine(Side side, std::int64_t line)
    {
        const Shape& shape = m_session.tensors()->tensor(m_id).shape;
        m_session.edit([](View& view) {
            view.place.tab = "heatmap";
            view.place.slice.clear();
        });
        if (const std::optional<std::size_t> axis = m_form.axis[side])
            m_session.cursor().markLines({*axis, {line}});
        else
            m_session.cursor().jumpTo(unravel(side == Side::Rows ? line * m_form.size.columns : line, shape));
    }

    TensorSession& m_session;
    TensorId m_id = 0;
    MatrixForm m_form;
    bool m_hasSpectrum = false;
    Label* m_title = (new Label)->bold();
    Label* m_facts = new Label({}, Tone::Muted);
    Label* m_int8 = new Label;
    Label* m_ranks = new Label;
    BySide<LinePlot*> m_lines;
    LinePlot* m_spectrum;
    QToolButton* m_compute;
    Job m_job;
    Job m_spectrumJob;
};

bool hasMatrix(const TensorSession& session)
{
    const TensorSetInfo& info = session.tensors()->info();
    return std::ranges::any_of(info.allTensors(), [&info](TensorId id) { return matrixFormOf(info, id).has_value(); });
}

const PaneRegistration<HealthPane, TensorSession>
    healthPane({"health", QT_TRANSLATE_NOOP("Pane", "Health"), 62, noDocks}, hasMatrix);

} // namespace

} // namespace tensorscope
