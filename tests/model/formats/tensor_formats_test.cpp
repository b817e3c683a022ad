#include "model/data/numbers.h"
#include "model/data/tensor_pass.h"
#include "model/export/table_writer.h"
#include "model/formats/checkpoint/slices.h"
#include "model/formats/recognise.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/output.h"
#include "model/query/slice.h"
#include "tests/support/registry.h"

#include <numeric>

namespace tensorscope::test {

class TensorFormatsTest : public QObject {
    Q_OBJECT

    Progress m_progress;
    Chance m_chance{8};

    std::vector<Problem> problemsOf(const Path& path)
    {
        const TensorSetPtr tensors = openTensors(path);
        return verifyTensors(*tensors, tensors->info().allTensors(), m_progress).problems;
    }

    /// A term of a slice, and the positions that Python gives it.
    std::pair<std::string, Integers> someTerm(std::int64_t size)
    {
        const std::int64_t index = m_chance.between(-size, size - 1);
        if (m_chance.oneIn(4))
            return {std::to_string(index), {index < 0 ? index + size : index}};
        const auto step = m_chance.pick<std::int64_t>({1, 1, 2, 3, -1, -2, 700});
        const std::optional<std::int64_t> start =
            m_chance.oneIn(2) ? std::nullopt : std::optional(m_chance.between(-size - 2, size + 2));
        const std::optional<std::int64_t> stop =
            m_chance.oneIn(2) ? std::nullopt : std::optional(m_chance.between(-size - 2, size + 2));
        const auto counted = [size](std::int64_t bound) { return bound < 0 ? bound + size : bound; };
        std::int64_t at = step > 0 ? std::max<std::int64_t>(counted(start.value_or(0)), 0)
                                   : std::min(counted(start.value_or(-1)), size - 1);
        Integers positions;
        for (; at >= 0 && at < size && (!stop || (step > 0 ? at < counted(*stop) : at > counted(*stop))); at += step)
            positions.push_back(at);
        const auto text = [](std::optional<std::int64_t> bound) { return bound ? std::to_string(*bound) : ""; };
        return {fmt::format("{}:{}:{}", text(start), text(stop), step), positions};
    }

    /// Each item of the tensor must be its own row-major number.
    void checkSlices(const TensorSetPtr& tensors, TensorId id, int rounds)
    {
        const Shape shape = tensors->tensor(id).shape;
        for (int round = 0; round < rounds; ++round) {
            Strings terms;
            Integers expected = {0};
            for (const std::int64_t size : shape) {
                const auto [term, positions] = someTerm(size);
                terms.push_back(term);
                for (const std::int64_t outer : std::exchange(expected, {})) {
                    for (const std::int64_t position : positions)
                        expected.push_back(outer * size + position);
                }
            }
            const std::string slice = fmt::format("{}", fmt::join(terms, ","));
            Derivation derivation = sliced(Derivation::whole(*tensors, id), slice);
            std::vector<std::size_t> reversed(derivation.axes.size());
            std::iota(reversed.rbegin(), reversed.rend(), 0);
            const bool transposes = m_chance.oneIn(2);
            if (transposes)
                std::ranges::reverse(derivation.axes);
            Array array = deriveTensors(tensors, {derivation})->read(0, wholeBox(derivation.shape()), Progress());
            array = transposes ? transposeArray(array, reversed) : array;
            Integers actual(array.values.size);
            convertNumbers(array.values, actual.data());
            QVERIFY2(actual == expected, slice.c_str());
        }
    }

    static Path handMadeBundle(const Scratch& scratch, int minConsumer,
                               const std::map<std::string, tensorflow::BundleEntryProto>& entries)
    {
        tensorflow::BundleHeaderProto header;
        header.set_num_shards(1);
        header.mutable_version()->set_min_consumer(minConsumer);
        std::map<std::string, std::string> table = {{"", header.SerializeAsString()}};
        for (const auto& [key, entry] : entries)
            table[key] = entry.SerializeAsString();
        Output output({}, Output::Existing::Replace);
        FileSink index = output.create(scratch / "made.index");
        writeTable(table, index);
        output.commit();
        scratch.write("made.data-00000-of-00001", std::string(64, '\0'));
        return scratch / "made";
    }

    static tensorflow::BundleEntryProto floatEntry(const Shape& shape, std::int64_t size)
    {
        tensorflow::BundleEntryProto entry;
        entry.set_dtype(tensorflow::DT_FLOAT);
        encodeShape(shape, *entry.mutable_shape());
        entry.set_size(size);
        return entry;
    }

private Q_SLOTS:
    void everyDTypeReadsAsTensorFlowWroteIt()
    {
        const TensorSetPtr tensors = openTensors(fixture("dtypes"));
        const std::map<std::string, std::string> expected = {{"bf16", R"([1.5, -2.0, "Infinity"])"},
                                                             {"bool", "[true, false]"},
                                                             {"complex", "[[1.0, 2.0]]"},
                                                             {"empty", "[]"},
                                                             {"f16", "[0.099975586, 65504.0, 5.9604645e-08]"},
                                                             {"f8", "[448.0, -0.5]"},
                                                             {"i4", "[-3, 7]"},
                                                             {"scalar", "-7"},
                                                             {"u64", "[18446744073709551615]"},
                                                             {"words", R"(["a", "", "b\u0000"])"}};
        for (const auto& [name, values] : expected)
            COMPARE(valuesText(*tensors, name), values);
        COMPARE(valuesText(*openTensors(fixture("version1")), "words"), R"(["a", "bc"])");
        COMPARE(valuesText(*openTensors(fixture("compressed.npz")), "text"), R"(["é", "ab"])");
    }

    void slicesMatchANaiveReferenceInEveryFormat()
    {
        for (const char* name : {"dtypes.index", "sliced.data-00000-of-00001", "version1", "grid.safetensors",
                                 "fortran.npy", "compressed.npz"}) {
            const TensorSetPtr tensors = openTensors(fixture(name));
            checkSlices(tensors, tensors->info().find("grid").value_or(0), 150);
        }
        for (const Shape& shape : {Shape{3, 1, 4, 5, 2}, Shape{9, 70'000}, Shape{900, 3, 300}}) {
            std::vector<std::int32_t> items(itemCount(shape));
            std::iota(items.begin(), items.end(), 0);
            checkSlices(oneTensor(DType::Int32, shape, valuesOf<std::int32_t>(DType::Int32, items).bytes()), 0, 40);
        }
    }

    void chunksFollowOneAnother()
    {
        for (const Shape& shape : {Shape{}, Shape{0, 4}, Shape{17}, Shape{3, 5, 7}, Shape{2, 40}}) {
            const Chunking chunking(shape, 12);
            std::uint64_t next = 0;
            for (std::uint64_t chunk = 0; chunk < chunking.count(); ++chunk) {
                QCOMPARE(chunking.firstItem(chunk), next);
                next += itemCount(shapeOf(chunking.box(chunk)));
            }
            QCOMPARE(next, itemCount(shape));
        }
    }

    void namesAreReadableAndRolesRight()
    {
        const auto outline = [](const Path& path) {
            Strings lines;
            const TensorSetPtr tensors = openTensors(path);
            for (const TensorInfo& tensor : tensors->info().tensors)
                lines.push_back(fmt::format("{}: {}", tensor.label(), roleName(tensor.role)));
            return lines;
        };
        COMPARE(outline(fixture("tf1")), (Strings{"beta1_power: optimizer", "beta2_power: optimizer",
                                                  "dense/kernel: weight", "dense/kernel/Adam: optimizer",
                                                  "dense/kernel/Adam_1: optimizer", "global_step: bookkeeping"}));
        COMPARE(outline(fixture("tf2")),
                (Strings{"_CHECKPOINTABLE_OBJECT_GRAPH: bookkeeping", "model/layers/a.b/c: weight",
                         "model/layers/a.b/c/optimizer/m: optimizer", "model/layers/a.b/c/optimizer/v: optimizer",
                         "optimizer/beta1_power: optimizer", "optimizer/beta2_power: optimizer"}));
        const Scratch scratch;
        const std::string rename = R"( --rename '^dense/kernel/=training/dense/kernel/' --format checkpoint -o scoped)";
        COMPARE(shell("tscope export " + fixture("tf1").string() + rename, scratch.path()).status, 0);
        VERIFY_CONTAINS(outline(scratch / "scoped"), "training/dense/kernel/Adam: optimizer");
        VERIFY_CONTAINS(outline(sample("run")), "classifier/conv1/kernel: weight");
        VERIFY_CONTAINS(outline(sample("run")), "classifier/conv1/kernel/momentum: optimizer");
    }

    void aFlippedBitCostsOneTensor()
    {
        const std::size_t size = contentOf(fixture("dtypes.data-00000-of-00001")).size();
        for (int round = 0; round < 60; ++round) {
            const Scratch scratch;
            const Path prefix = scratch.copyFixture("dtypes");
            flipBit(withSuffix(prefix, ".data-00000-of-00001"), m_chance.below(size),
                    static_cast<int>(m_chance.below(8)));
            const std::vector<Problem> problems = problemsOf(prefix);
            QCOMPARE(problems.size(), 1);
            QVERIFY(problems[0].tensor && problems[0].offset);
        }
    }

    void aSliceOfADamagedTensorIsDamagedToo()
    {
        const Scratch scratch;
        flipBit(withSuffix(scratch.copyFixture("sliced"), ".data-00000-of-00001"), 200);
        const TensorSetPtr tensors = openTensors(scratch / "sliced");
        VERIFY_CONTAINS(valuesText(*deriveTensors(tensors, {sliced(Derivation::whole(*tensors, 0), "0, 0")}), "grid"),
                        "checksum");
    }

    void missingCutAndSwappedFilesAreNamed()
    {
        const Scratch scratch;
        const Path prefix = scratch.copyFixture("dtypes");
        const Path data = withSuffix(prefix, ".data-00000-of-00001");
        const std::string bytes = contentOf(data);
        scratch.write(data, bytes.substr(0, bytes.size() - 1));
        VERIFY_CONTAINS(problemsOf(prefix).at(0).text(), "cut short");
        scratch.write(data, m_chance.bytes(bytes.size()));
        VERIFY_CONTAINS(problemsOf(prefix).back().message, "different saves");
        std::filesystem::rename(data, scratch / "other.data-00000-of-00001");
        const TensorSetPtr withoutData = openTensors(prefix);
        QCOMPARE(withoutData->info().tensors.size(), openTensors(fixture("dtypes"))->info().tensors.size());
        QCOMPARE(evidentProblems(*withoutData).size(), 1);
        VERIFY_CONTAINS(evidentProblems(*withoutData).at(0).text(), "dtypes.data-00000-of-00001");
        VERIFY_CONTAINS(errorOf([&] { openPath(scratch / "other"); }), "other.index: is missing");
    }

    void contradictionsInAnIndexAreCaught()
    {
        const Scratch scratch;
        VERIFY_CONTAINS(problemsOf(fixture("sliced-gap")).at(0).message, "leave a gap");
        VERIFY_CONTAINS(errorOf([&] { openPath(handMadeBundle(scratch, 9, {})); }), "newer");
        std::map<std::string, tensorflow::BundleEntryProto> entries = {
            {"a", floatEntry({3}, 8)}, {"b", floatEntry({1LL << 40, 1LL << 40}, 4)}, {"c", floatEntry({4}, 0)}};
        for (const int start : {0, 1}) {
            tensorflow::TensorSliceProto slice;
            slice.add_extent()->set_start(start);
            slice.mutable_extent(0)->set_length(2);
            *entries["c"].add_slices() = slice;
            entries[sliceKey("c", slice)] = floatEntry({2}, 8);
        }
        const std::vector<Problem> problems = problemsOf(handMadeBundle(scratch, 0, entries));
        VERIFY_CONTAINS(problems.at(0).message, "contradicts float32 [3]");
        VERIFY_CONTAINS(problems.at(1).message, "impossible");
        VERIFY_CONTAINS(problems.at(2).message, "overlap");
    }

    void aBadIndexBlockCostsOnlyItsTensors()
    {
        const Scratch scratch;
        std::map<std::string, tensorflow::BundleEntryProto> entries;
        for (int i = 0; i < 3000; ++i)
            entries[fmt::format("{:0200}", i)] = floatEntry({0}, 0);
        flipBit(withSuffix(handMadeBundle(scratch, 0, entries), ".index"), 100);
        const TensorSetPtr tensors = openTensors(scratch / "made");
        QVERIFY(tensors->info().tensors.size() > 1500 && tensors->info().tensors.size() < 3000);
        VERIFY_CONTAINS(tensors->info().problems.at(0).message, "are lost");
    }

    void aRunOpensAsItsNewestSaveWhateverItsStateFileSays()
    {
        const Scratch scratch;
        for (const std::string name : {"ckpt-9", "ckpt-27"}) {
            scratch.write(name + ".index", contentOf(fixture("tf1.index")));
            scratch.write(name + ".data-00000-of-00001", contentOf(fixture("tf1.data-00000-of-00001")));
        }
        scratch.write("ckpt-28.data-00000-of-00001", "an interrupted save");
        const std::map<std::string, std::string> states = {
            {"", "ckpt-27"},
            {"model_checkpoint_path: \"/gone/ckpt-99\"", "ckpt-27"},
            {"model_checkpoint_path: \"C:\\\\runs\\\\ckpt-9\"\r\n", "ckpt-9"}};
        for (const auto& [state, newest] : states) {
            scratch.write("checkpoint", state);
            COMPARE(openTensors(scratch.path())->info().path.stem(), newest);
        }
    }

    void objectArraysAreRefused()
    {
        VERIFY_CONTAINS(errorOf([] { openPath(fixture("objects.npy")); }), "without running code");
    }

    void aShardedSafetensorsSetNamesWhatIsMissing()
    {
        const Scratch scratch;
        scratch.write("model-00001-of-00002.safetensors", contentOf(fixture("grid.safetensors")));
        scratch.write(
            "model.safetensors.index.json",
            R"({"weight_map": {"grid": "model-00001-of-00002.safetensors", "x": "model-00002-of-00002.safetensors"}})");
        COMPARE(valuesText(*openTensors(scratch.path()), "half"), "[1.0, 2.0]");
        COMPARE(problemsOf(scratch.path()).at(0).file.filename(), "model-00002-of-00002.safetensors");
    }
};

TENSORSCOPE_TEST(TensorFormatsTest)

} // namespace tensorscope::test

#include "tensor_formats_test.moc"
