#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// A RecordSet over another, whose records keep their numbers. It changes nothing until a method is overridden.
class RecordAdapter : public RecordSet {
public:
    explicit RecordAdapter(RecordSetPtr source) : m_source(std::move(source)) {}

    const RecordSetInfo& info() const override { return m_source->info(); }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return m_source->scan(request, work, progress);
    }

private:
    RecordSetPtr m_source;
};

} // namespace tensorscope
