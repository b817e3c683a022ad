#include "model/loader/records/column_catalogue.h"

namespace tensorscope {

void ColumnCatalogue::note(const std::vector<std::string>& names)
{
    const std::size_t before = m_names.size();
    for (const std::string& name : names) {
        if (m_known.insert(name).second)
            m_names.push_back(name);
    }
    if (m_names.size() > before)
        Q_EMIT added();
}

void ColumnCatalogue::forget(const std::string& name)
{
    m_known.erase(name);
    if (std::erase(m_names, name) > 0)
        Q_EMIT removed();
}

void ColumnCatalogue::notePictures(const std::string& name)
{
    if (std::ranges::count(m_withPictures, name) > 0)
        return;
    m_withPictures.push_back(name);
    Q_EMIT picturesAdded();
}

void ColumnCatalogue::noteComplete()
{
    if (m_isComplete)
        return;
    m_isComplete = true;
    Q_EMIT completed();
}

} // namespace tensorscope
