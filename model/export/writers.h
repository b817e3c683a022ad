#pragma once

#include "model/export/columnar/table_schema.h"
#include "model/export/export_job.h"

/// One writer for each output format. All stream, in memory that does not grow with the output.
namespace tensorscope {

/// JSON Lines. It goes on past damage.
ScanReport writeRecordLines(const RecordSet& records, Sink& sink, Progress& progress);
void writeRecordTable(const RecordSet& records, ExportJob& job);
void writeRecordArrays(const RecordSet& records, ExportJob& job);
void writeRecordShards(const RecordSet& records, ExportJob& job);
void writeParquet(const RecordSet& records, const TableSchema& schema, ExportJob& job);
/// A file, or to standard output a stream.
void writeArrow(const RecordSet& records, const TableSchema& schema, ExportJob& job);
void writeRecordFolder(const RecordSet& records, ExportJob& job);

/// These take only tensors that are known to be intact.
void writeTensorLine(const TensorSet& tensors, TensorId id, Sink& sink, ExportJob& job);
void writeTensorTable(const TensorSet& tensors, ExportJob& job);
void writeTensorArrays(const TensorSet& tensors, ExportJob& job);
void writeSafetensors(const TensorSet& tensors, ExportJob& job);
void writeBundle(const TensorSet& tensors, ExportJob& job);

} // namespace tensorscope
