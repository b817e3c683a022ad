#pragma once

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

    void note(const std::vector<std::string>& names);
    void forget(const std::string& name);
    void notePictures(const std::string& name);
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
    bool m_isComplete = false;
};

} // namespace tensorscope
