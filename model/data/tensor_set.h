#pragma once

#include "model/data/box.h"
#include "model/data/json.h"
#include "model/data/problem.h"
#include "model/io/file.h"
#include "model/io/progress.h"

namespace tensorscope {

inline constexpr std::size_t maxTensors = 10'000'000;

/// The position of a tensor within its set.
using TensorId = std::size_t;

enum class Role : std::uint8_t {
    Weight,
    OptimizerState,
    Bookkeeping,
    Copy, ///< Of a weight, which the writer stored twice.
};

std::string_view roleName(Role role);

struct TensorInfo {
    std::string name; ///< The key that it is stored under.
    DType dtype = DType::Untyped;
    Shape shape;
    std::uint64_t bytes = 0;
    std::string readableName; ///< Empty if the key is as good.
    Role role = Role::Weight;
    std::string originalName; ///< Set if it has been renamed.
    std::string storedName;   ///< What the variable called itself. Others may have the same.
    /// Where it sits in the model, if its key only numbers it among those that were being trained.
    std::string placeInModel;
    /// Why its values cannot be shown, though nothing is wrong with them.
    std::string unsupported;

    std::uint64_t items() const { return itemCount(shape); }
    /// Whether "weights only" keeps it.
    bool isOfModel() const { return role == Role::Weight || role == Role::Bookkeeping; }
    const std::string& label() const { return readableName.empty() ? name : readableName; }
};

/// What is known of a set of tensors as soon as it is opened.
struct TensorSetInfo {
    std::string format;
    Path path;
    std::vector<File> files;
    std::vector<Path> otherInputs;
    Json metadata = Json::object();
    std::vector<std::string> warnings;
    std::vector<Problem> problems; ///< Those of no single tensor.
    bool hasChecksums = true;
    std::vector<TensorInfo> tensors;

    std::vector<Path> inputs() const;
    std::optional<TensorId> find(std::string_view name) const;
    std::vector<TensorId> allTensors() const;
};

/// A tensor whose content is private to its type, as a bundle stores it.
struct OpaqueBytes {
    Buffer bytes;
    std::uint32_t maskedCrc = 0;
};

/// Named tensors. Every method may be called from any thread, at the same time.
class TensorSet {
public:
    virtual ~TensorSet() = default;

    virtual const TensorSetInfo& info() const = 0;
    const TensorInfo& tensor(TensorId id) const { return info().tensors[id]; }

    /// Any box of a tensor, **not yet checked** against its checksum. Throws Damage if the bytes are not there.
    virtual Array read(TensorId id, const Box& box, const Progress& progress) const = 0;
    /// What the index alone shows to be wrong with a tensor, such as that its file is missing or too short.
    virtual std::optional<Problem> evidentProblem(TensorId /*id*/) const { return std::nullopt; }

    /// Checks all of a tensor, unless the answer is known already.
    virtual std::optional<Problem> verify(TensorId id, Progress& progress) const = 0;

    /// Set where the checksum is a masked CRC-32C of just the bytes that read() gives. A pass over the values can
    /// then check them on its way, and needs verify() only to word a mismatch.
    virtual std::optional<std::uint32_t> checksumOfValues(TensorId /*id*/) const { return std::nullopt; }

    /// The size of box that is quick to read.
    virtual std::uint64_t chunkBytes(TensorId /*id*/) const { return 256 * KiB; }

    /// What it takes to copy a variant, which read() can only describe.
    virtual std::optional<OpaqueBytes> opaqueBytes(TensorId /*id*/, const Progress& /*progress*/) const
    {
        return std::nullopt;
    }

    /// How the tensor is stored: file, offset, checksum, slices.
    virtual Json details(TensorId /*id*/) const { return Json::object(); }
};

using TensorSetPtr = std::shared_ptr<const TensorSet>;

/// The set's own problems and the evident ones of its tensors, with one for each file. Nothing is read.
std::vector<Problem> evidentProblems(const TensorSet& tensors);

/// Arrays in memory as a set, which gives the cell of a record every view of a tensor. Their layouts must be plain.
TensorSetPtr tensorsInMemory(const std::vector<std::pair<std::string, Array>>& arrays);

} // namespace tensorscope
