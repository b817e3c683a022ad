#pragma once

#include "model/formats/source.h"
#include "model/loader/records/record_session.h"

#include <QWidget>

/// The small dialogs that change how records are read.
namespace tensorscope {

/// `sample` suggests shapes, and may be null.
void askHowToView(QWidget* parent, RecordSession& session, const std::string& column, const Record* sample);
void askForOrder(QWidget* parent, Session& session);
void askForRecordChanges(QWidget* parent, RecordSession& session);
void askForBoxColumns(QWidget* parent, RecordSession& session);
/// For masks and keypoints.
void askForAnnotations(QWidget* parent, RecordSession& session);
void askForMessageType(QWidget* parent, Activity& activity, const DecodeAs& current,
                       const std::function<void(const DecodeAs&)>& chosen);
/// Shows the Python or the parser configuration that reads the visible records, to copy or save.
void showSchema(QWidget* parent, RecordSession& session);

} // namespace tensorscope
