#include "model/io/temporary_folder.h"

namespace tensorscope {

TemporaryFolder::TemporaryFolder() : m_folder(std::filesystem::temp_directory_path(), "The temporary folder") {}

std::uint64_t TemporaryFolder::bytes() const
{
    std::uint64_t total = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path()))
        total += entry.is_regular_file() ? entry.file_size() : 0;
    return total;
}

} // namespace tensorscope
