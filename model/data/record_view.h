#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// A RecordSet over another, whose records keep their numbers. It changes nothing until a method is overridden.
class RecordView : public RecordSet {
public:
    explicit RecordView(RecordSetPtr source) : m_source(std::move(source)) {}

    const RecordSetInfo& info() const override { return m_source->info(); }
    IndexState indexState() const override { return m_source->indexState(); }
    ScanReport buildIndex(Progress& progress) const override { return m_source->buildIndex(progress); }

    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override
    {
        m_source->read(numbers, columns, visit, progress);
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return m_source->scan(request, work, progress);
    }

private:
    RecordSetPtr m_source;
};

} // namespace tensorscope
