#pragma once

#include "model/loader/records/record_session.h"
#include "model/loader/tensors/tensor_session.h"
#include "tests/support/files.h"

#include <QTest>

/// Sessions on real files, without a window.
namespace tensorscope::test {

inline void waitUntilIdle(const Activity& activity)
{
    for (int quiet = 0; quiet < 3; quiet = activity.isIdle() ? quiet + 1 : 0)
        QTest::qWait(2);
}

inline std::unique_ptr<RecordSession> recordSession(const View& view, Activity& activity)
{
    const Progress progress;
    const Source source = view.findSource(progress);
    return std::make_unique<RecordSession>(source, std::get<IndexedRecordsPtr>(source.open(view.as, progress)), view,
                                           activity);
}

inline std::unique_ptr<TensorSession> tensorSession(const View& view, Activity& activity)
{
    Progress progress;
    const Source source = view.findSource(progress);
    const ShapedTensors tensors = ShapedTensors::of(std::get<TensorSetPtr>(source.open({}, progress)), view, progress);
    return std::make_unique<TensorSession>(source, tensors, view, nullptr, activity);
}

} // namespace tensorscope::test
