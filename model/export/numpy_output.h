#pragma once

#include "model/export/export_job.h"
#include "model/export/safe_names.h"
#include "model/io/zip.h"

namespace tensorscope {

/// A .npy file of one array, or a .npz archive of any number.
class NumpyOutput {
public:
    NumpyOutput(FileSink& file, ExportJob& job);

    /// Writes an array's header, and returns where its items go.
    Sink& begin(const std::string& name, std::string_view descriptor, const Shape& shape);
    void finish();

private:
    FileSink& m_file;
    ExportJob& m_job;
    ZipWriter m_zip;
    SafeNames m_names{SafeNames::Slashes::Keep};
};

/// For strings that end in zero bytes.
std::string hiddenZerosNote(const std::string& name);
/// Strings as NumPy stores them: each padded with zeros to `width`.
void appendPadded(Buffer& out, Values strings, std::size_t width);

} // namespace tensorscope
