#include "model/formats/messages/message_types.h"

#include "model/data/text.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/text_file.h"
#include "model/io/wire.h"
#include "proto/checkpoint.pb.h"
#include "proto/data_service.pb.h"
#include "proto/event.pb.h"
#include "proto/example.pb.h"
#include "proto/snapshot.pb.h"

#include <absl/strings/match.h>
#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>

#include "model/formats/example/example_list.h"
#include <deque>
#include <re2/re2.h>

namespace tensorscope {
namespace {

namespace pb = google::protobuf;

/// The library's parser recurses without a limit.
bool nestsTooDeeply(const std::string& definition)
{
    struct : pb::io::ErrorCollector {
        void AddError(int /*line*/, int /*column*/, const std::string& /*message*/) override {
        } // The parser tells them.
    } ignored;
    pb::io::ArrayInputStream input(definition.data(), static_cast<int>(definition.size()));
    pb::io::Tokenizer tokenizer(&input, &ignored);
    for (int depth = 0; tokenizer.Next();) {
        const std::string& token = tokenizer.current().text;
        depth = std::max(0, depth + (token == "{" || token == "<" || token == "[") -
                                (token == "}" || token == ">" || token == "]"));
        if (depth > wire::maxNesting)
            return true;
    }
    return false;
}

/// A definition that stands in for one of TensorFlow's by leading to ours, or nothing if we have no such file.
std::optional<std::string> standInFor(const std::string& import)
{
    static const RE2 name(R"((?:(?:.*/)?tensorflow/(?:.*/)?)?(\w+)\.proto)");
    static const std::map<std::string, std::string> ours = {
        {"example", "example"},    {"feature", "example"},     {"example_parser_configuration", "example"},
        {"tensor", "tensor"},      {"tensor_shape", "tensor"}, {"types", "tensor"},
        {"versions", "tensor"},    {"event", "event"},         {"summary", "event"},
        {"histogram", "event"},    {"struct", "structure"},    {"attr_value", "structure"},
        {"node_def", "structure"}, {"op_def", "structure"},    {"function", "structure"},
        {"graph", "structure"}};
    std::string stem;
    if (!RE2::FullMatch(import, name, &stem) || !ours.contains(stem))
        return std::nullopt;
    return fmt::format(R"(syntax = "proto3"; import public "proto/{}.proto";)", ours.at(stem));
}

/// Finds imports in a definition's own folder and in every folder above it, since projects import from their root.
class ProtoSources final : public pb::compiler::SourceTree {
public:
    /// It is asked for files only while the types are being built.
    explicit ProtoSources(Survey& survey) : m_survey(survey) {}

    void addRootsOf(const Path& definition)
    {
        for (Path folder = fullPath(definition).parent_path(); folder.has_relative_path();
             folder = folder.parent_path())
            m_roots.push_back(folder);
    }

    /// Nothing may be thrown through the library, which asks for the cause of a null result instead.
    pb::io::ZeroCopyInputStream* Open(const std::string& name) override
    try {
        const auto root = std::ranges::find_if(m_roots, [&](const Path& each) { return m_survey.isFile(each / name); });
        const std::optional<std::string> found =
            root == m_roots.end() ? standInFor(name) : readText(m_survey.open(*root / name), Progress());
        if (!found)
            throw Error("it is not in the folder of the definition, nor in any above that");
        const std::string& text = m_texts.emplace_back(*found);
        if (nestsTooDeeply(text))
            throw Error("it is nested past the limit of {} levels", wire::maxNesting);
        return new pb::io::ArrayInputStream(text.data(), static_cast<int>(text.size()));
    } catch (const Error& error) {
        m_failure = error.what();
        return nullptr;
    }

    std::string GetLastErrorMessage() override { return m_failure; }

private:
    Survey& m_survey;
    std::vector<Path> m_roots;
    std::deque<std::string> m_texts;
    std::string m_failure;
};

class UserTypes final : pb::compiler::MultiFileErrorCollector {
public:
    UserTypes(const std::vector<Path>& definitions, Survey& survey) : m_sources(survey)
    {
        m_parsed.RecordErrorsTo(this);
        std::vector<std::pair<Path, std::string>> names;
        for (const Path& path : definitions) {
            pb::FileDescriptorSet set;
            if (absl::EndsWithIgnoreCase(path.native(), ".proto")) {
                m_sources.addRootsOf(survey.open(path).path());
                names.emplace_back(path, path.filename());
            } else if (!parseMessage(survey.open(path).readAll(survey.progress()).view(), set) || set.file().empty()) {
                throw Error("{}: is neither a .proto file nor a descriptor set.", path.string());
            }
            for (const pb::FileDescriptorProto& file : set.file()) {
                m_sets.Add(file);
                names.emplace_back(path, file.name());
            }
        }
        for (const auto& [path, name] : names) {
            m_files.push_back(m_pool.FindFileByName(name));
            if (!m_files.back())
                throw Error("{}: cannot be used: {}", path.string(), m_firstError);
        }
    }

    const std::vector<const pb::FileDescriptor*>& files() const { return m_files; }
    const pb::Message* find(const std::string& name)
    {
        const pb::Descriptor* type = m_pool.FindMessageTypeByName(name);
        return type ? m_factory.GetPrototype(type) : nullptr;
    }

private:
    void AddError(const std::string& file, int line, int /*column*/, const std::string& message) override
    {
        if (m_firstError.empty())
            m_firstError = line < 0 ? fmt::format("{}: {}", file, message)
                                    : fmt::format("{}, line {}: {}", file, line + 1, message);
    }

    ProtoSources m_sources;
    pb::DescriptorPoolDatabase m_wellKnown{*pb::DescriptorPool::generated_pool()};
    pb::compiler::SourceTreeDescriptorDatabase m_parsed{&m_sources, &m_wellKnown};
    pb::SimpleDescriptorDatabase m_sets;
    pb::MergedDescriptorDatabase m_all{&m_sets, &m_parsed};
    pb::DescriptorPool m_pool{&m_all, m_parsed.GetValidationErrorCollector()};
    pb::DynamicMessageFactory m_factory;
    std::vector<const pb::FileDescriptor*> m_files;
    std::string m_firstError;
};

std::vector<const pb::FileDescriptor*> builtInFiles()
{
    using namespace tensorflow;
    return {Example::descriptor()->file(),
            TensorProto::descriptor()->file(),
            Event::descriptor()->file(),
            CheckpointState::descriptor()->file(),
            StructuredValue::descriptor()->file(),
            data::Update::descriptor()->file(),
            data::experimental::SnapshotRecord::descriptor()->file()};
}

std::vector<std::string> namesIn(const std::vector<const pb::FileDescriptor*>& files)
{
    std::vector<std::string> names;
    for (const pb::FileDescriptor* file : files) {
        for (int i = 0; i < file->message_type_count(); ++i)
            names.push_back(file->message_type(i)->full_name());
    }
    std::ranges::sort(names);
    return names;
}

} // namespace

std::shared_ptr<const pb::Message> findMessageType(const DecodeAs& as, Survey& survey)
{
    const std::vector<const pb::FileDescriptor*> builtIn = builtInFiles();
    if (!as.definitions.empty()) {
        const auto types = std::make_shared<UserTypes>(as.definitions, survey);
        if (const pb::Message* message = types->find(as.type))
            return {types, message};
    } else if (const pb::Descriptor* type = builtIn.front()->pool()->FindMessageTypeByName(as.type)) {
        return {std::shared_ptr<void>(), pb::MessageFactory::generated_factory()->GetPrototype(type)};
    }
    std::vector<std::string> names = messageTypeNames(as.definitions, survey);
    const auto shortened =
        std::ranges::find_if(names, [&](const std::string& name) { return name.ends_with("." + as.type); });
    throw Error({as.definitions.empty() ? ErrorCode::UnknownMessageType : ErrorCode::Other},
                "There is no message type \"{}\".{}", as.type,
                suggestNearest(as.type, shortened == names.end() ? names : std::vector{*shortened}));
}

std::vector<std::string> messageTypeNames(const std::vector<Path>& definitions, Survey& survey)
{
    if (!definitions.empty())
        return namesIn(UserTypes(definitions, survey).files());
    std::vector<std::string> names = namesIn(builtInFiles());
    names.emplace_back(exampleListType);
    return names;
}

} // namespace tensorscope
