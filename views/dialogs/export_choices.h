#pragma once

#include "model/export/export_options.h"
#include "model/loader/records/record_session.h"
#include "model/loader/tensors/tensor_session.h"

namespace tensorscope {

/// One thing that the user may mean by "this".
struct ExportScope {
    QString title;
    View view;
    std::uint64_t count = 0; ///< Of records, for estimating the size.
};

/// What "export" may mean, given what is on screen. In each list the likeliest goes first.
struct ExportOffer {
    DataSet data;
    std::string stem; ///< Of the suggested name.
    ExportFormat format = ExportFormat::Csv;
    bool skipsDamaged = false;
    std::vector<ExportScope> scopes;
    std::vector<std::pair<QString, std::vector<std::string>>> columnChoices;
    std::vector<std::string> columns;
    std::shared_ptr<const std::vector<Finding>> findings;
};

/// A repair is a copy in the source's own format, without what is damaged or wrong.
ExportOffer exportOffer(const RecordSession& session, bool asRepair);
ExportOffer exportOffer(const TensorSession& session, bool asRepair);

/// A name for a file about a source, without a suffix.
std::string suggestedStem(const Source& source);

} // namespace tensorscope
