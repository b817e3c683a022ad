#include "model/data/text.h"
#include "model/items/result_lists.h"
#include "model/loader/tensors/tensor_session.h"
#include "model/query/view_commands.h"
#include "views/common/controls.h"
#include "views/common/list_view.h"
#include "views/pane.h"
#include <QSplitter>

namespace tensorscope {
namespace {

QString factsOf(const ModelGraph& graph)
{
    constexpr std::size_t longest = 600;
    QStringList lines;
    const auto addLine = [&lines](const QString& sentence, const std::vector<std::string>& words) {
        if (!words.empty() && !words.front().empty())
            lines << sentence.arg(shown(fmt::format("{}", fmt::join(words, ", ")), longest));
    };
    addLine(QObject::tr("Tags: %1"), graph.tags);
    addLine(QObject::tr("Other graphs, not shown: %1"), graph.otherTags);
    addLine(QObject::tr("TensorFlow: %1"), {graph.tensorFlowVersion});
    addLine(QObject::tr("Written by: %1"), {graph.producer});
    addLine(QObject::tr("Assets: %1"), graph.assets);
    addLine(QObject::tr("Missing assets: %1"), graph.missingAssets);
    return lines.join('\n');
}

/// What it takes to run a model: its inputs and outputs, and the ops and files that it needs.
class ModelPane final : public Pane {
public:
    explicit ModelPane(TensorSession& session)
        : m_session(session), m_ports(new ListView(tr("Signatures"), session.activity())),
          m_ops(new ListView(tr("Ops"), session.activity())), m_job(session.activity(), tr("Reading the graph"))
    {
        m_facts->setAccessibleName(tr("Model facts"));
        m_facts->setContentsMargins(8, 6, 8, 6);
        stack(this, {m_facts, Stretched{splitter(Qt::Vertical, {{m_ports, 2}, {m_ops, 3}})}});
        connect(&m_job, &Job::failed, m_facts, &QLabel::setText);
    }

    std::string command() const override { return commandFor("info", m_session.view()).text(); }

protected:
    /// A large graph takes a while to read, and few visits need it.
    void showEvent(QShowEvent* /*event*/) override
    {
        if (m_isRead || m_job.isRunning())
            return;
        m_job.start([read = m_session.tensors()->info().readGraph](Job::Context& job) { return read(job.progress); },
                    [this](const ModelGraph& graph) { display(graph); });
    }

private:
    void display(const ModelGraph& graph)
    {
        m_isRead = true;
        m_facts->setText(factsOf(graph));
        m_facts->setHidden(m_facts->text().isEmpty());
        m_ports->setPlaceholder(tr("It has no signatures."));
        m_ports->list().setContent(portList(graph));
        m_ops->list().setContent(opList(graph));
    }

    TensorSession& m_session;
    QLabel* m_facts = paragraph();
    ListView* m_ports;
    ListView* m_ops;
    Job m_job;
    bool m_isRead = false;
};

bool hasGraph(const TensorSession& session)
{
    return session.tensors()->info().readGraph != nullptr;
}

const PaneRegistration<ModelPane, TensorSession> modelPane({"model", QT_TRANSLATE_NOOP("Pane", "Model"), 75, noDocks},
                                                           hasGraph);

} // namespace

} // namespace tensorscope
