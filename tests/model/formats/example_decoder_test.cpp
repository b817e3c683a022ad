#include "model/data/notation.h"
#include "model/formats/example/example_decoder.h"
#include "model/io/wire.h"
#include "proto/example.pb.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

/// Writes messages in every spelling that the wire format allows, and expects what the protobuf library reads.
class ExampleDecoderTest : public QObject {
    Q_OBJECT

    Chance m_chance{5};

    static std::string varint(std::uint64_t value)
    {
        Buffer bytes;
        wire::appendVarint(bytes, value);
        return bytes.toString();
    }
    static std::string field(int number, const std::string& content)
    {
        return varint(number << 3 | 2) + varint(content.size()) + content;
    }

    std::string repeat(std::size_t most, const std::function<std::string()>& part)
    {
        std::string all;
        for (std::size_t i = m_chance.oneIn(2) ? 1 : m_chance.below(most + 1); i > 0; --i)
            all += part() + (m_chance.oneIn(30) ? varint(9 << 3) + varint(7) : "");
        return all;
    }

    std::string list(int kind)
    {
        const auto integer = [this] { return varint(m_chance.bits() >> m_chance.below(64)); };
        const auto real = [this] { return std::string(bytesOf(static_cast<float>(m_chance.normal()))); };
        return repeat(3, [&] {
            if (kind == 1)
                return field(1, m_chance.bytes(m_chance.pick({0, 3, 200})));
            if (m_chance.oneIn(4))
                return kind == 2 ? "\x0d" + real() : "\x08" + integer();
            std::string packed;
            for (int i = m_chance.pick({0, 1, 1, 1, 2, 90}); i > 0; --i)
                packed += kind == 2 ? real() : integer();
            return field(1, packed);
        });
    }

    std::string feature()
    {
        return repeat(2, [this] {
            const auto kind = static_cast<int>(m_chance.between(1, 3));
            return field(kind, list(kind));
        });
    }

    std::string entries(const std::function<std::string()>& value)
    {
        return repeat(6, [&] {
            const std::string key =
                field(1, m_chance.pick<std::string>(
                             {"", "a", "b", "eight_ch", "a/long/name/1/of/a/feature", "a/long/name/2/of/a/feature"}));
            return field(1, m_chance.oneIn(10)   ? key
                            : m_chance.oneIn(10) ? field(2, value()) + key
                                                 : key + field(2, value()));
        });
    }

    static nlohmann::json jsonOf(const tensorflow::Feature& feature)
    {
        Json values = Json::array();
        for (const std::string& bytes : feature.bytes_list().value())
            values.push_back(notation::bytesJson(bytes));
        for (const float real : feature.float_list().value())
            values.push_back(notation::numberJson(real, DType::Float32));
        for (const std::int64_t integer : feature.int64_list().value())
            values.push_back(integer);
        return values;
    }

    static nlohmann::json expectedOf(const std::string& payload)
    {
        tensorflow::SequenceExample message;
        message.ParseFromString(payload);
        nlohmann::json row = nlohmann::json::object();
        for (const auto& [name, feature] : message.context().feature())
            row[name] = jsonOf(feature);
        for (const auto& [name, steps] : message.feature_lists().feature_list()) {
            nlohmann::json& all = row[message.context().feature().contains(name) ? name + "[]" : name] =
                nlohmann::json::array();
            for (const tensorflow::Feature& step : steps.feature())
                all.push_back(jsonOf(step));
        }
        return row;
    }

private Q_SLOTS:
    void agreesWithTheProtobufLibrary()
    {
        Strings payloads;
        while (payloads.size() < 3000) {
            const auto steps = [this] { return repeat(4, [this] { return field(1, feature()); }); };
            payloads.push_back(repeat(3, [&] {
                return m_chance.oneIn(4) ? field(2, entries(steps)) : field(1, entries([this] { return feature(); }));
            }));
        }
        const Scratch scratch;
        const Strings lines =
            linesOf(*openRecords(scratch.write("data", framed(payloads)), {"tensorflow.SequenceExample"}));
        QCOMPARE(lines.size(), payloads.size());
        for (std::size_t i = 0; i < lines.size(); ++i)
            COMPARE(nlohmann::json::parse(lines[i]).dump(), expectedOf(payloads[i]).dump());
    }

    void keysThatDifferInOneByteAreToldApart()
    {
        std::map<std::string, FeatureValues> features;
        for (std::size_t size = 1; size < 130; size += size < 40 ? 1 : 9) {
            for (std::size_t place = 0; place < size; ++place)
                features[std::string(size, 'k').replace(place, 1, "x")] = Integers{std::ssize(features) % 100};
        }
        const Scratch scratch;
        const Strings payloads(8, example(features)); // An entry is known by its first bytes once it has been met.
        for (const std::string& line : linesOf(*openRecords(scratch.write("data", framed(payloads)))))
            QVERIFY(nlohmann::json::parse(line) == expectedOf(payloads[0]));
    }

    void anotherTypeNeverPassesAsAnEmptyExample()
    {
        const Scratch scratch;
        const std::string good = example({{"a", Integers{1}}});
        COMPARE(linesOf(*openRecords(scratch.write("mixed", framed({good, good, "\x18\x01", "\n text"})))),
                (Strings{R"({"a": [1]})", R"({"a": [1]})", R"({"bytes": "\u0018\u0001"})", R"({"bytes": "\n text"})"}));
        COMPARE(openRecords(scratch.write("other", framed({"\x18\x01", "\x18\x02"})))->info().payload, "bytes");
    }
};

TENSORSCOPE_TEST(ExampleDecoderTest)

} // namespace tensorscope::test

#include "example_decoder_test.moc"
