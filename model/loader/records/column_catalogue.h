#pragma once

#include "model/data/record_set.h"

#include <QObject>
#include <absl/container/flat_hash_set.h>

#include <string>
#include <vector>

namespace tensorscope {

/// The columns that have been met so far, whatever the view leaves out.
class ColumnCatalogue : public QObject {
    Q_OBJECT

public:
    /// In the order in which they were met.
    const std::vector<std::string>& names() const { return m_names; }
    bool has(const std::string& name) const { return m_known.contains(name); }
    /// Whether every record has been seen.
    bool isComplete() const { return m_isComplete; }
    const std::vector<std::string>& withPictures() const { return m_withPictures; }

    /// The channels of its rasters, unless those are ordinary colours.
    const std::vector<std::string>& bands() const { return m_bands; }

    void note(const std::vector<std::string>& names);
    /// So that they are met again, in another order.
    void forgetNames();
    void forget(const std::string& name);
    void notePictures(const std::string& name);
    /// Those of a record that is looked at, with their bands.
    void notePicturesIn(const Record& record, const ColumnHints& hints);
    void noteComplete();

Q_SIGNALS:
    void added();
    void removed();
    void picturesAdded();
    void completed();

private:
    std::vector<std::string> m_names;
    absl::flat_hash_set<std::string> m_known;
    std::vector<std::string> m_withPictures;
    std::vector<std::string> m_bands;
    bool m_isComplete = false;
};

} // namespace tensorscope
