#include "model/loader/error_text.h"

#include "model/loader/qt_text.h"
#include "model/query/filter/lexer.h"

#include <QObject>

namespace tensorscope {
namespace {

QString remedyFor(ErrorCode code)
{
    switch (code) {
    case ErrorCode::ChoiceNeeded:
    case ErrorCode::SplitNeeded: return QObject::tr("Open it, and choose a part of it under Sources.");
    case ErrorCode::TypeNeeded: return QObject::tr("If it is one protobuf message, name its type under Decode As.");
    case ErrorCode::UnknownMessageType: return QObject::tr("Decode As also takes your own .proto file.");
    case ErrorCode::OutputExists:
    case ErrorCode::FolderExists: return QObject::tr("Choose another name, or tick \"Replace existing files\".");
    case ErrorCode::RenameNeeded: return QObject::tr("Give that tensor another name under Changes.");
    case ErrorCode::OneColumnNeeded: return QObject::tr("Export one column of constant length, or a NumPy archive.");
    case ErrorCode::OneTensorNeeded: return QObject::tr("Export one tensor, or a NumPy archive.");
    case ErrorCode::FewerColumnsNeeded: return QObject::tr("Export JSON Lines, or hide some columns first.");
    case ErrorCode::PythonNeeded: return QObject::tr("The Python form gives the code that loads it.");
    case ErrorCode::StepsNeeded: return QObject::tr("Right-click one, and choose View As > A Value for Each Step.");
    case ErrorCode::OutOfMemory: return QObject::tr("Try it on fewer records, columns or tensors.");
    case ErrorCode::NoSplits:
    case ErrorCode::BadDecoding:
    case ErrorCode::TooManyColumns:
    case ErrorCode::OutputNeedsName:
    case ErrorCode::FormatNeeded:
    case ErrorCode::Other: break;
    }
    return {};
}

} // namespace

QString errorText(const Error& error)
{
    if (const auto* mistake = dynamic_cast<const FilterError*>(&error))
        return QObject::tr("The %1 has a mistake: %2").arg(qs(mistake->noun()), shown(error.what()));
    const QString remedy = remedyFor(error.fields().code);
    return remedy.isEmpty() ? shown(error.what()) : shown(error.what()) + ' ' + remedy;
}

} // namespace tensorscope
