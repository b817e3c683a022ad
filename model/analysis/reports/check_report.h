#pragma once

#include "model/analysis/runs/run_history.h"

namespace tensorscope {

Json verificationJson(const ScanReport& report, bool hasChecksums);
Json checkJson(const CheckReport& report);

/// The findings and problems of all saves together.
CheckReport pooledReport(const RunHealth& health);
Json checkJson(const Run& run, const RunHealth& health);

} // namespace tensorscope
