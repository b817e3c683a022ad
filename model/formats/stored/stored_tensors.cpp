#include "model/formats/stored/stored_tensors.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/io/checksum.h"

#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

bool boxesOverlap(const Box& a, const Box& b)
{
    return std::ranges::equal(a, b, [](const Extent& x, const Extent& y) {
        return std::max(x.start, y.start) < std::min(x.at(x.count), y.at(y.count));
    });
}

/// The smallest box with steps of 1 that holds `box`.
Box boundsOf(const Box& box)
{
    Box bounds;
    for (const Extent& extent : box) {
        const std::int64_t last = extent.at(extent.count - 1);
        bounds.push_back({std::min(extent.start, last), extent.count == 0 ? 0 : std::abs(last - extent.start) + 1});
    }
    return bounds;
}

/// Empty if the pieces cover the tensor exactly.
std::string coverageDefect(const Shape& shape, std::span<const Piece> pieces)
{
    std::vector<const Box*> boxes;
    std::uint64_t covered = 0;
    for (const Piece& piece : pieces) {
        const auto fits = [](const Extent& extent, std::int64_t size) {
            return extent.start >= 0 && extent.count >= 0 && extent.start <= size &&
                   extent.count <= size - extent.start;
        };
        if (!std::ranges::equal(piece.place, shape, fits))
            return "a slice lies outside the tensor's shape";
        covered = std::min(covered + itemCount(shapeOf(piece.place)), itemCount(shape) + 1);
        boxes.push_back(&piece.place);
    }
    if (boxes.size() > 1 && !shape.empty()) {
        std::ranges::sort(boxes, {}, [](const Box* box) { return box->front().start; });
        for (auto box = boxes.begin(); box != boxes.end(); ++box) {
            const std::int64_t end = (*box)->front().at((*box)->front().count);
            for (auto later = box + 1; later != boxes.end() && (*later)->front().start < end; ++later) {
                if (boxesOverlap(**box, **later))
                    return "its slices overlap";
            }
        }
    }
    if (covered != itemCount(shape))
        return covered < itemCount(shape) ? "its slices leave a gap" : "its slices overlap";
    return {};
}

} // namespace

void StoredTensorSet::add(TensorInfo tensor, Storage storage)
{
    if (m_storage.size() == maxTensors)
        throw Error("{}: holds more than the limit of {} tensors.", m_info.path.string(), grouped(maxTensors));
    if (!checkedItemCount(tensor.shape)) {
        storage.defect = fmt::format("the shape {} is impossible", printable(shapeText(tensor.shape), 200));
        tensor.shape = {0};
    }
    if (storage.defect.empty() && !storage.lostTo)
        storage.defect = findDefect(tensor, storage);
    for (const Piece& piece : storage.pieces)
        tensor.bytes += isNumeric(tensor.dtype) ? 0 : piece.size;
    if (isNumeric(tensor.dtype) && tensor.bytes == 0)
        tensor.bytes = tensor.items() * widthOf(tensor.dtype);
    if (!tensor.unsupported.empty())
        warnOfUnsupported(tensor);
    m_info.tensors.push_back(std::move(tensor));
    m_storage.push_back(std::move(storage));
    m_isIntact.push_back(false);
}

void StoredTensorSet::warnOfUnsupported(const TensorInfo& tensor)
{
    const auto [entry, isNew] =
        m_unsupported.try_emplace(tensor.unsupported, Unsupported{m_info.warnings.size(), tensor.name});
    Unsupported& kind = entry->second;
    if (isNew)
        m_info.warnings.emplace_back();
    else
        ++kind.others;
    m_info.warnings[kind.warning] =
        fmt::format("The values of \"{}\" are not shown: {}{}", kind.firstName, tensor.unsupported,
                    isNew ? "" : fmt::format(" The same goes for {}.", counted(kind.others, "more tensor")));
}

std::string StoredTensorSet::findDefect(const TensorInfo& tensor, Storage& storage) const
{
    if (storage.values) {
        std::string defect = storage.values->defect();
        if (!defect.empty())
            storage.defectiveFile = std::make_shared<Path>(storage.values->file());
        return defect;
    }
    if (storage.pieces.empty() && !tensor.unsupported.empty())
        return {};
    if (std::string defect = coverageDefect(tensor.shape, storage.pieces); !defect.empty())
        return defect;
    for (const Piece& piece : storage.pieces) {
        const std::uint64_t items = itemCount(shapeOf(piece.place));
        const std::uint64_t needed = items * widthOf(tensor.dtype);
        if (!storage.encoded && isNumeric(tensor.dtype) && piece.size != needed)
            return fmt::format("its size of {} contradicts {} {}", counted(piece.size, "byte"), dtypeName(tensor.dtype),
                               shapeText(shapeOf(piece.place)));
        if (!piece.file)
            continue;
        const File& file = fileOf(piece);
        if (piece.size > 0 && (piece.offset > file.size() || piece.size > file.size() - piece.offset)) {
            storage.defectiveFile = std::make_shared<Path>(file.path());
            return fmt::format("the file is cut short: it has {}, and the tensor needs {} from offset {}",
                               counted(file.size(), "byte"), grouped(piece.size), piece.offset);
        }
        if (!isNumeric(tensor.dtype) && tensor.unsupported.empty() && items > piece.size)
            return fmt::format("its size of {} contradicts its shape {}", counted(piece.size, "byte"),
                               shapeText(tensor.shape));
    }
    return {};
}

Array StoredTensorSet::read(TensorId id, const Box& box, const Progress& progress) const
{
    const Storage& stored = m_storage[id];
    if (const std::optional<Problem> problem = evidentProblem(id))
        throw Damage("{}", problem->message);
    if (stored.values)
        return stored.values->read(box, progress);
    const DType dtype = tensor(id).dtype;
    const std::size_t width = widthOf(dtype);
    const Box bounds = boundsOf(box);
    Buffer items(itemCount(shapeOf(box)) * width);
    if (stored.pieces.empty())
        std::fill_n(items.data(), items.size(), '\0');
    const auto owners = isNumeric(dtype) ? nullptr : std::make_shared<std::vector<std::shared_ptr<const void>>>();
    for (const Piece& piece : stored.pieces) {
        if (!boxesOverlap(piece.place, bounds))
            continue;
        const Array decoded = stored.encoded ? decodeCached(id, piece, progress) : Array();
        const auto readBytes = [&](std::uint64_t offset, std::span<char> out) {
            if (stored.encoded)
                std::memcpy(out.data(), decoded.values.data + offset, out.size());
            else if (isNumeric(dtype))
                readItems(id, piece, offset, out, progress);
            else
                std::ranges::fill(out, '\0'); // A dtype that we do not know has nothing to show.
        };
        gather({piece.place, width, stored.order, readBytes}, box, items.data());
        if (owners)
            owners->push_back(decoded.owner);
    }
    if (stored.bigEndian && isNumeric(dtype))
        swapByteOrder(dtype, {items.data(), items.size()});
    return Array::owning(dtype, shapeOf(box), std::move(items), owners);
}

std::optional<Problem> StoredTensorSet::verify(TensorId id, Progress& progress) const
{
    std::unique_lock lock(m_mutex);
    if (m_isIntact[id])
        return std::nullopt;
    if (const auto known = m_problems.find(id); known != m_problems.end())
        return known->second;
    lock.unlock();
    std::optional<Problem> problem = check(id, progress);
    lock.lock();
    m_isIntact[id] = !problem;
    if (problem)
        m_problems.emplace(id, *problem);
    return problem;
}

std::optional<Problem> StoredTensorSet::verifyPart(TensorId id, const Box& box, Progress& progress) const
{
    if (!m_storage[id].values || evidentProblem(id) || itemCount(shapeOf(box)) == tensor(id).items())
        return verify(id, progress);
    return checkValues(id, box, progress);
}

std::optional<Problem> StoredTensorSet::checkValues(TensorId id, const Box& box, Progress& progress) const
try {
    m_storage[id].values->check(box, progress);
    return std::nullopt;
} catch (const Damage& damage) {
    return Problem{.file = m_storage[id].values->file(), .tensor = tensor(id).name, .message = damage.what()};
}

std::shared_ptr<const void> StoredTensorSet::beginPass(TensorId id) const
{
    return m_storage[id].values ? m_storage[id].values->beginPass() : nullptr;
}

std::optional<Problem> StoredTensorSet::evidentProblem(TensorId id) const
{
    const Storage& stored = m_storage[id];
    if (stored.lostTo)
        return m_info.problems[*stored.lostTo];
    if (stored.defect.empty())
        return std::nullopt;
    return Problem{.file = stored.defectiveFile ? *stored.defectiveFile : m_info.path,
                   .tensor = tensor(id).name,
                   .message = stored.defect};
}

std::optional<Problem> StoredTensorSet::check(TensorId id, Progress& progress) const
{
    if (std::optional<Problem> problem = evidentProblem(id))
        return problem;
    const Storage& stored = m_storage[id];
    if (stored.values)
        return checkValues(id, wholeBox(tensor(id).shape), progress);
    for (const Piece& piece : stored.pieces) {
        try {
            if (stored.encoded)
                decodeCached(id, piece, progress);
            else
                checkItems(id, piece, progress);
        } catch (const Damage& damage) {
            return Problem{fileOf(piece).path(), piece.offset, std::nullopt, tensor(id).name, damage.what()};
        }
    }
    return std::nullopt;
}

std::optional<std::uint32_t> StoredTensorSet::checksumOfValues(TensorId id) const
{
    const Storage& stored = m_storage[id];
    const bool isPlain = stored.defect.empty() && !stored.lostTo && stored.pieces.size() == 1 && !stored.encoded &&
                         !stored.bigEndian && stored.order == Order::RowMajor && isNumeric(tensor(id).dtype);
    return isPlain ? stored.pieces.front().crc : std::nullopt;
}

std::uint64_t StoredTensorSet::chunkBytes(TensorId id) const
{
    if (m_storage[id].values)
        return m_storage[id].values->chunkBytes();
    // Rows that are not stored together take a read for each column, which only a large box repays.
    return m_storage[id].order == Order::RowMajor ? TensorSet::chunkBytes(id) : 16 * MiB;
}

Json StoredTensorSet::details(TensorId id) const
{
    if (m_storage[id].values && !evidentProblem(id))
        return m_storage[id].values->details();
    if (m_storage[id].pieces.empty())
        return Json::object();
    Json slices = Json::array();
    for (const Piece& piece : m_storage[id].pieces) {
        Json& slice = slices.emplace_back(Json::object());
        if (m_storage[id].pieces.size() > 1) {
            std::vector<std::string> extents;
            for (const Extent& extent : piece.place)
                extents.push_back(fmt::format("{}:{}", extent.start, extent.start + extent.count));
            slice["slice"] = fmt::format("[{}]", fmt::join(extents, ", "));
        }
        if (piece.file)
            slice.update({{"file", fileOf(piece).name()}, {"offset", piece.offset}, {"size", piece.size}});
        if (piece.crc)
            slice["checksum"] = fmt::format("{:#010x} (masked CRC-32C)", *piece.crc);
    }
    return slices.size() == 1 ? slices.front() : Json{{"slices", slices}};
}

Array StoredTensorSet::decode(TensorId /*id*/, const Piece& /*piece*/, const Progress& /*progress*/) const
{
    throw Damage("its encoding is unknown");
}

void StoredTensorSet::readItems(TensorId /*id*/, const Piece& piece, std::uint64_t offset, std::span<char> out,
                                const Progress& progress) const
{
    fileOf(piece).read(piece.offset + offset, out, progress);
}

void StoredTensorSet::checkItems(TensorId id, const Piece& piece, Progress& progress) const
{
    if (!piece.crc)
        return;
    constexpr std::uint64_t step = 256 * KiB;
    std::atomic<std::uint32_t> crc = 0;
    tbb::parallel_for(std::uint64_t{0}, piece.size, step, [&](std::uint64_t offset) {
        Buffer bytes(std::min(step, piece.size - offset));
        readItems(id, piece, offset, {bytes.data(), bytes.size()}, progress);
        crc ^= crc32cShare(crc32c(bytes.view()), piece.size - offset - bytes.size());
        progress.advance(bytes.size());
    });
    if (maskCrc(crc) != *piece.crc)
        throw Damage("the tensor's bytes do not match its checksum");
}

Array StoredTensorSet::decodeCached(TensorId id, const Piece& piece, const Progress& progress) const
{
    constexpr std::uint64_t budget = 64 * MiB;
    std::unique_lock lock(m_mutex);
    if (const auto found = std::ranges::find(m_decoded, &piece, [](const auto& entry) { return entry.first; });
        found != m_decoded.end())
        return found->second;
    lock.unlock();
    Array decoded = decode(id, piece, progress);
    lock.lock();
    m_decoded.emplace_front(&piece, decoded);
    std::uint64_t total = 0;
    std::size_t count = 0;
    // Two always stay, whatever their size, or two threads on large tensors would keep evicting each other's.
    m_decoded.remove_if([&](const auto& entry) {
        total += entry.first->size + entry.second.values.bytes().size();
        return ++count > 2 && (total > budget || count > 64);
    });
    return decoded;
}

} // namespace tensorscope
