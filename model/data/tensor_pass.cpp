#include "model/data/tensor_pass.h"

#include "model/data/ordered_work.h"
#include "model/io/checksum.h"

#include <tbb/parallel_for.h>

#include <utility>

namespace tensorscope {

TensorPass::TensorPass(const TensorSet& tensors, TensorId id, Progress& progress, std::uint64_t chunkItems)
    : m_tensors(tensors), m_id(id), m_progress(progress),
      m_chunking(tensors.tensor(id).shape,
                 chunkItems != 0 ? chunkItems : tensors.chunkBytes(id) / widthOf(tensors.tensor(id).dtype)),
      m_expected(tensors.checksumOfValues(id)), m_hold(tensors.beginPass(id))
{
    if (m_hold)
        m_problem = tensors.evidentProblem(id);
    else if (!m_expected)
        m_problem = tensors.verify(id, progress);
}

/// Damage that only reading finds is left for finish() to tell.
Array TensorPass::readOrZeros(const Box& box)
{
    try {
        if (!m_hasMetDamage)
            return m_tensors.read(m_id, box, m_progress);
    } catch (const Damage&) {
        if (!m_hold)
            throw;
        m_hasMetDamage = true;
    }
    const DType dtype = m_tensors.tensor(m_id).dtype;
    Buffer zeros(itemCount(shapeOf(box)) * widthOf(dtype));
    std::fill_n(zeros.data(), zeros.size(), '\0');
    return Array::owning(dtype, shapeOf(box), std::move(zeros));
}

Array TensorPass::read(std::uint64_t chunk)
{
    m_progress.throwIfCancelled();
    Array array = readOrZeros(m_chunking.box(chunk));
    const std::string_view bytes = array.values.bytes();
    if (m_expected) {
        const std::uint64_t itemsAfter =
            m_tensors.tensor(m_id).items() - m_chunking.firstItem(chunk) - array.values.size;
        m_crc ^= crc32cShare(crc32c(bytes), itemsAfter * widthOf(array.dtype()));
    }
    m_progress.advance(bytes.size());
    return array;
}

std::optional<Problem> TensorPass::finish()
{
    const bool isMismatch = m_expected && maskCrc(m_crc) != *m_expected; // Also if chunks were left unread.
    if (isMismatch || m_hold)
        m_problem = m_tensors.verify(m_id, m_progress);
    if (m_hasMetDamage && !m_problem)
        m_problem = {.file = m_tensors.info().path,
                     .tensor = m_tensors.tensor(m_id).name,
                     .message = "a part of it cannot be read"};
    return m_problem;
}

std::optional<Problem> streamTensor(const TensorSet& tensors, TensorId id,
                                    const std::function<Array(Array, std::uint64_t)>& prepare,
                                    const std::function<void(const Array&)>& consume, Progress& progress)
{
    TensorPass pass(tensors, id, progress);
    const auto work = [&](std::uint64_t chunk) { return prepare(pass.read(chunk), pass.chunking().firstItem(chunk)); };
    if (pass.chunkCount() == 1) {
        consume(work(0));
        return pass.finish();
    }
    struct Task {
        std::uint64_t chunk = 0;
        Array prepared;
    };
    std::uint64_t next = 0;
    const auto start = [&](Task& task) {
        task.chunk = next++;
        return task.chunk < pass.chunkCount();
    };
    workInOrder<Task>(
        start, [&](Task& task) { task.prepared = work(task.chunk); },
        [&](const Task& task) { consume(task.prepared); });
    return pass.finish();
}

void forEachTensor(const TensorSet& tensors, std::span<const TensorId> ids, Progress& progress,
                   const std::function<void(std::size_t)>& visit, std::uint64_t readings)
{
    std::uint64_t bytes = 0;
    for (const TensorId id : ids)
        bytes += tensors.tensor(id).bytes;
    progress.begin(bytes * readings);
    tbb::parallel_for(std::size_t{0}, ids.size(), [&](std::size_t position) {
        progress.throwIfCancelled();
        // A thread that waits for this tensor's chunks must not start on another tensor: memory would pile up.
        tbb::this_task_arena::isolate([&] { visit(position); });
    });
}

void suspectMixedSaves(const TensorSetInfo& tensors, std::size_t checked, std::vector<Problem>& problems)
{
    // A tensor that is wrong in itself has an offset. One whose file is missing or cut has none.
    const auto failed = static_cast<std::size_t>(
        std::ranges::count_if(problems, [](const Problem& problem) { return problem.tensor && problem.offset; }));
    if (tensors.files.size() > 1 && failed >= 2 && failed * 10 >= checked * 6) {
        problems.push_back({.file = tensors.path,
                            .message = "nearly every checksum fails: the index and the data files probably come from "
                                       "different saves. Copy them again, together."});
    }
}

VerifyReport verifyTensors(const TensorSet& tensors, std::span<const TensorId> ids, Progress& progress)
{
    std::vector<std::optional<Problem>> results(ids.size());
    forEachTensor(tensors, ids, progress, [&](std::size_t i) { results[i] = tensors.verify(ids[i], progress); });

    VerifyReport report{.problems = problemsOfSet(tensors, progress)};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (const std::optional<Problem>& problem = results[i])
            report.problems.push_back(*problem);
        else
            report.intact.push_back(ids[i]);
    }
    dropRepeats(report.problems);
    suspectMixedSaves(tensors.info(), ids.size(), report.problems);
    return report;
}

} // namespace tensorscope
