#include "model/loader/records/column_catalogue.h"

#include "model/analysis/content/annotations.h"
#include "model/analysis/content/raster.h"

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

void ColumnCatalogue::notePicturesIn(const Record& record, const ColumnHints& hints)
{
    const std::size_t before = m_bands.size() + m_withPictures.size();
    const auto addOnce = [](std::vector<std::string>& names, const std::string& name) {
        if (!std::ranges::contains(names, name))
            names.push_back(name);
    };
    for (const auto& [name, cell] : record.cells) {
        if (holdsPicture(cell, hintFor(hints, name)))
            addOnce(m_withPictures, name);
        const std::optional<Raster> raster = Raster::of(cell, hintFor(hints, name));
        if (!raster || (raster->channels == 3 && cell.dtype() == DType::UInt8) || isNamedAsMask(name))
            continue;
        for (const Band& band : bandsOf(name, *raster))
            addOnce(m_bands, band.name);
    }
    if (m_bands.size() + m_withPictures.size() > before)
        Q_EMIT picturesAdded();
}

void ColumnCatalogue::forgetNames()
{
    m_names.clear();
    m_known.clear();
    m_isComplete = false;
    Q_EMIT removed();
}

void ColumnCatalogue::noteComplete()
{
    if (m_isComplete)
        return;
    m_isComplete = true;
    Q_EMIT completed();
}

} // namespace tensorscope
