#include "views/tokens/vocabulary_offer.h"

#include "model/data/text.h"
#include "model/loader/qt_text.h"
#include "views/common/file_dialogs.h"

#include <QPointer>

namespace tensorscope {

VocabularyOffer::VocabularyOffer(RecordSession& session) : m_session(session), m_job(session.activity())
{
    setAccessibleName(tr("Vocabulary offer"));
}

void VocabularyOffer::offerFor(const std::string& column, std::int64_t greatestId)
{
    m_greatestId = m_column == column ? std::max(m_greatestId, greatestId) : greatestId;
    m_column = column;
    if (m_nearby)
        return showChoices();
    if (m_job.isRunning())
        return;
    const auto work = [folder = folderOf(m_session.info().files.front().file.path())](Job::Context& job) {
        return vocabulariesAround(folder, job.progress);
    };
    m_job.start(work, [this](std::vector<NearbyVocabulary> nearby) {
        m_nearby = std::move(nearby);
        showChoices();
    });
}

void VocabularyOffer::withdraw()
{
    m_column.reset();
    m_greatestId = 0;
    hide();
}

void VocabularyOffer::use(const std::string& column, const Path& path)
{
    m_session.edit([&](View& view) {
        view.setNames({column, path}, IdNames::Use::Vocabulary);
        view.place.selected = column;
    });
}

void VocabularyOffer::askForOther(const std::string& column)
{
    askForFile(window(), tr("Load Vocabulary"), [offer = QPointer(this), column](const Path& path) {
        if (offer)
            offer->use(column, path);
    });
}

void VocabularyOffer::showChoices()
{
    if (!m_column)
        return;
    std::vector<Choice> choices;
    for (const auto& [path, names] : m_nearby.value()) {
        if (names->names.rbegin()->first < m_greatestId)
            continue;
        const Path brief = path.parent_path().filename() / path.filename();
        choices.emplace_back(
            tr("Use %1 (%2)").arg(menuText(shown(brief.native(), 60)), qs(counted(names->names.size(), "token"))),
            [this, column = *m_column, path] { use(column, path); });
    }
    const QString text =
        choices.empty()
            ? tr("These are bare ids. Load a tokenizer.json, a SentencePiece model or a list of tokens to read them.")
            : tr("These are bare ids. A vocabulary lies near the data.");
    tell(text, Tone::Plain, choices);
}

} // namespace tensorscope
