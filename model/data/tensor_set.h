#pragma once

#include "model/data/box.h"
#include "model/data/json.h"
#include "model/data/model_graph.h"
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
    /// Set where the values stand for others that are stored, as quantised ones do.
    std::string storedType;
    std::uint64_t storedBytes = 0;
    std::string tiedTo; ///< An earlier tensor that is these very bytes.

    std::uint64_t items() const { return itemCount(shape); }
    /// Whether "weights only" keeps it.
    bool isOfModel() const { return role == Role::Weight || role == Role::Bookkeeping; }
    std::uint64_t bytesInFile() const { return storedType.empty() ? bytes : storedBytes; }
    /// "float32", or "float32 (Q4_K)".
    std::string typeText() const;
    const std::string& label() const { return readableName.empty() ? name : readableName; }
};

/// How a framework orders the axes of a convolution's kernel: Height, Width, Inputs and Outputs.
enum class KernelOrder : std::uint8_t { Unknown, HWIO, OIHW, OHWI };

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
    std::optional<std::int64_t> step; ///< Of training, where it is stored apart from the tensors.
    /// Set where there is a graph, which is read only when it is asked for. Throws Error.
    std::function<ModelGraph(const Progress&)> readGraph;
    std::vector<TensorInfo> tensors;
    KernelOrder kernelOrder = KernelOrder::Unknown;
    Json config; ///< The config.json beside a model. Null if there is none.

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

    /// As much as it takes to trust a box of it.
    virtual std::optional<Problem> verifyPart(TensorId id, const Box& /*box*/, Progress& progress) const
    {
        return verify(id, progress);
    }
    /// Checks what covers many tensors at once, and so cannot say which is wrong.
    virtual std::vector<Problem> verifyFiles(Progress& /*progress*/) const { return {}; }

    /// Not null where reading leaves verify() little to do, so that it is best called last. A pass through the tensor
    /// keeps the result for as long as it runs, and with it the chunks that it still needs.
    virtual std::shared_ptr<const void> beginPass(TensorId /*id*/) const { return nullptr; }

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

/// Those of no single tensor, with the checks of whole files. They cost least once the tensors have been read.
std::vector<Problem> problemsOfSet(const TensorSet& tensors, Progress& progress);

/// Arrays in memory as a set, which gives the cell of a record every view of a tensor. Their layouts must be plain.
TensorSetPtr tensorsInMemory(const std::vector<std::pair<std::string, Array>>& arrays);

} // namespace tensorscope
