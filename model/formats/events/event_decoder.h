#pragma once

#include "model/formats/framing/payload_decoder.h"
#include "proto/event.pb.h"
#include <absl/container/node_hash_map.h>

namespace tensorscope {

/// Gives each tag a column, "summary/TAG", that looks the same whether TF1 or TF2 wrote it: a scalar is a number,
/// pictures, audio and text are bytes, and a histogram is rows of left edge, right edge and count.
class EventDecoder final : public PayloadDecoder {
public:
    /// `runs` has a name for each file.
    EventDecoder(const ColumnChoice& choice, std::shared_ptr<const std::vector<std::string>> runs);

private:
    bool decode(Row row, const RecordOrigin& origin, std::span<const std::string_view> frames) override;
    const std::string& columnOfTag(const std::string& tag);
    void addHyperparameters(Row row, const std::string& content);
    void addText(Row row, std::string_view name, const std::string& text);

    std::shared_ptr<const std::vector<std::string>> m_runs;
    // Each is null if it was not asked for.
    Column* m_run;
    Column* m_step;
    Column* m_wallTime;
    Column* m_tags;
    absl::node_hash_map<std::string, std::string> m_columnOfTag; ///< Cells of `m_tags` point into these.
    tensorflow::Event m_event;
};

} // namespace tensorscope
