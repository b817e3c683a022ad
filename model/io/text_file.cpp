#include "model/io/text_file.h"

#include "model/io/error.h"

#include <QString>
#include <QTextStream>

#include <sstream>

namespace tensorscope {

std::string readText(const Path& path)
{
    const File file(path);
    if (file.size() > 256 * MiB)
        throw Error("{}: is larger than 256 MiB, the limit for a text file.", path.string());
    const Buffer bytes = file.readAll();
    const QByteArray content = QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
    QString text = QTextStream(content).readAll().replace(u"\r\n"_qs, u"\n"_qs);
    // Where lines end in line feeds, a lone carriage return is a token of the vocabulary.
    return (text.contains(u'\n') ? text : text.replace(u'\r', u'\n')).toStdString();
}

std::vector<std::string> readLines(const Path& path)
{
    std::vector<std::string> lines;
    std::istringstream text(readText(path));
    for (std::string line; std::getline(text, line);)
        lines.push_back(line);
    return lines;
}

} // namespace tensorscope
