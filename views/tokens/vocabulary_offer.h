#pragma once

#include "model/formats/id_names/nearby_vocabularies.h"
#include "model/loader/records/record_session.h"
#include "views/common/banner.h"

namespace tensorscope {

/// Says that a column of tokens has no vocabulary, with a button for each one near the data that has all its ids.
class VocabularyOffer : public Banner {
    Q_OBJECT

public:
    explicit VocabularyOffer(RecordSession& session);

    void offerFor(const std::string& column, std::int64_t greatestId);
    void withdraw();
    void askForOther(const std::string& column);

private:
    void use(const std::string& column, const Path& path);
    void showChoices();

    RecordSession& m_session;
    std::optional<std::string> m_column;
    std::int64_t m_greatestId = 0;
    std::optional<std::vector<NearbyVocabulary>> m_nearby;
    Job m_job;
};

} // namespace tensorscope
