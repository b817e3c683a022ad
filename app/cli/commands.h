#pragma once

#include "app/cli/invocation.h"

namespace tensorscope::cli {

ExitStatus runInfo(Invocation& invocation);
ExitStatus runLs(Invocation& invocation);
ExitStatus runCat(Invocation& invocation);
ExitStatus runCount(Invocation& invocation);
ExitStatus runStats(Invocation& invocation);
ExitStatus runVerify(Invocation& invocation);
ExitStatus runCheck(Invocation& invocation);
ExitStatus runSchema(Invocation& invocation);
ExitStatus runDiff(Invocation& invocation);
ExitStatus runGroup(Invocation& invocation);
ExitStatus runRank(Invocation& invocation);
ExitStatus runReport(Invocation& invocation);
ExitStatus runLayers(Invocation& invocation);
ExitStatus runHealth(Invocation& invocation);
ExitStatus runNear(Invocation& invocation);
ExitStatus runCurves(Invocation& invocation);
ExitStatus runExport(Invocation& invocation);
ExitStatus runView(Invocation& invocation);

} // namespace tensorscope::cli
