#include "app/cli/error_text.h"

#include "model/data/text.h"

#include <fmt/ranges.h>

namespace tensorscope::cli {
namespace {

std::string remedyFor(const ErrorFields& fields)
{
    switch (fields.code) {
    case ErrorCode::ChoiceNeeded: return fmt::format("Name one of them:\n  {}", fmt::join(fields.choices, "\n  "));
    case ErrorCode::SplitNeeded: return "Choose one with --split NAME, or pool them with --split all.";
    case ErrorCode::NoSplits: return "Leave out --split.";
    case ErrorCode::TypeNeeded: return "If it is one protobuf message, name its type with --as TYPE.";
    case ErrorCode::UnknownMessageType: return "Add your own types with --proto FILE.";
    case ErrorCode::TooManyColumns: return "Choose some with --columns.";
    case ErrorCode::OutputExists: return "Choose another name, or replace it with --force.";
    case ErrorCode::FolderExists: return "Choose another name, or write into it with --force.";
    case ErrorCode::OutputNeedsName: return "Give it a name with -o.";
    case ErrorCode::FormatNeeded: return fmt::format("Choose one with --format: {}.", fmt::join(fields.choices, ", "));
    case ErrorCode::RenameNeeded: return "Give that tensor another name with --rename.";
    case ErrorCode::OneColumnNeeded: return "Choose one column of constant length with --columns, or export as .npz.";
    case ErrorCode::OneTensorNeeded: return "Choose one with --tensor, or export as .npz.";
    case ErrorCode::FewerColumnsNeeded: return "Export as jsonl, or choose some with --columns.";
    case ErrorCode::PythonNeeded: return "--format python gives the code that loads it.";
    case ErrorCode::StepsNeeded: return "Name those that do with --step-columns.";
    case ErrorCode::OutOfMemory: return "Select less, with --columns, --rows or --tensor.";
    case ErrorCode::BadDecoding:
    case ErrorCode::Other: break;
    }
    return {};
}

} // namespace

std::string errorText(const Error& error)
{
    const std::string lead = error.fields().code == ErrorCode::BadDecoding ? "--decode " : "";
    const std::string remedy = remedyFor(error.fields());
    return lead + printable(error.what()) + (remedy.empty() ? "" : " ") + remedy;
}

} // namespace tensorscope::cli
