#include "model/export/numpy_output.h"

#include "model/formats/numpy/npy_header.h"

namespace tensorscope {

NumpyOutput::NumpyOutput(FileSink& file, ExportJob& job) : m_file(file), m_job(job), m_zip(file) {}

Sink& NumpyOutput::begin(const std::string& name, std::string_view descriptor, const Shape& shape)
{
    const bool isArchive = m_job.options.format == ExportFormat::Npz;
    if (isArchive) {
        const std::string safe = m_names.take(name);
        if (safe != name)
            m_job.note(fmt::format(R"("{}" is stored as "{}", since its own name is taken or unsafe in an archive.)",
                                   name, safe));
        m_zip.beginMember(safe + ".npy");
    }
    Sink& sink = isArchive ? static_cast<Sink&>(m_zip) : m_file;
    sink.write(NpyHeader::format(descriptor, shape));
    return sink;
}

void NumpyOutput::finish()
{
    if (m_job.options.format == ExportFormat::Npz)
        m_zip.finish();
}

void appendPadded(Buffer& out, Values strings, std::size_t width)
{
    for (const std::string_view string : strings.strings()) {
        char* place = out.extend(width);
        std::fill(place + string.copy(place, width), place + width, '\0');
    }
}

std::string hiddenZerosNote(const std::string& name)
{
    return fmt::format(
        R"(Strings of "{0}" end in zero bytes, which NumPy hides. "{0}/lengths" has their true lengths.)", name);
}

} // namespace tensorscope
