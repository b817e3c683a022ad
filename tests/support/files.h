#pragma once

#include "model/formats/source.h"

#include <QString>
#include <QTemporaryDir>

#include <fmt/ranges.h>

#include <random>

/// Real files for tests: finding them, writing them and reading them back.
namespace tensorscope::test {

Path projectFile(const std::string& name);
/// Written by TensorFlow; see tests/fixtures/make_fixtures.py.
Path fixture(const std::string& name);
Path sample(const std::string& name);

/// A folder that goes with this object.
class Scratch {
public:
    Path path() const { return m_folder.path().toStdString(); }
    Path operator/(const std::string& name) const { return path() / name; }
    Path write(const std::string& name, std::string_view bytes) const;
    /// Copies every fixture whose name starts with `stem`, and returns that stem here.
    Path copyFixture(const std::string& stem) const;
    /// Every entry, hidden ones too.
    std::vector<std::string> names() const;

private:
    QTemporaryDir m_folder;
};

std::string contentOf(const Path& path);
void flipBit(const Path& path, std::size_t offset, int bit = 0);

using FeatureValues = std::variant<std::vector<std::int64_t>, std::vector<float>, std::vector<std::string>>;
using Integers = std::vector<std::int64_t>;
using Floats = std::vector<float>;
using Strings = std::vector<std::string>;

/// Serialized by the protobuf library.
std::string example(const std::map<std::string, FeatureValues>& features);
std::string framed(const std::vector<std::string>& payloads);
/// By zlib and snappy themselves, not by the code under test.
std::string compressed(std::string_view bytes, Codec codec);

DataSet openPath(const Path& path, const DecodeAs& as = {}, const std::string& split = {});
IndexedRecordsPtr openRecords(const Path& path, const DecodeAs& as = {}, const std::string& split = {});
TensorSetPtr openTensors(const Path& path);
TensorSetPtr oneTensor(DType dtype, const Shape& shape, std::string_view items);

/// In the order in which they are shown.
std::vector<RecordNumber> numbersOf(const RecordSet& records);
/// As tscope cat prints them.
std::vector<std::string> linesOf(const RecordSet& records);
std::string valuesText(const TensorSet& tensors, const std::string& name);
/// The message of the Error that `action` throws.
std::string errorOf(const std::function<void()>& action);

struct Outcome {
    int status = -1;
    std::string output;
    std::string messages;

    Json json() const { return Json::parse(output); }
};

/// Runs a shell command in `folder`, with our programs on its path.
Outcome shell(const std::string& command, const Path& folder);

/// Seeded, so that a failure comes again.
class Chance {
public:
    explicit Chance(unsigned seed) : m_engine(seed) {}

    std::size_t below(std::size_t end) { return m_engine() % end; }
    std::int64_t between(std::int64_t low, std::int64_t high)
    {
        return low + static_cast<std::int64_t>(below(high - low + 1));
    }
    bool oneIn(std::size_t count) { return below(count) == 0; }
    std::uint64_t bits() { return m_engine(); }
    double normal() { return std::normal_distribution()(m_engine); }
    std::string bytes(std::size_t count);
    template <typename T>
    T pick(std::initializer_list<T> choices)
    {
        return std::data(choices)[below(choices.size())];
    }

private:
    std::mt19937_64 m_engine;
};

template <typename T>
QString asText(const T& value)
{
    if constexpr (std::is_same_v<T, QString>)
        return value;
    else if constexpr (std::is_same_v<T, Json>)
        return QString::fromStdString(value.dump());
    else if constexpr (std::is_same_v<T, Path>)
        return QString::fromStdString(value.string());
    else
        return QString::fromStdString(fmt::format("{}", value));
}

} // namespace tensorscope::test
