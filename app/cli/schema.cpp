#include "app/cli/commands.h"
#include "model/export/parser_code.h"
#include "model/io/process.h"

namespace tensorscope::cli {

ExitStatus runSchema(Invocation& invocation)
{
    const std::string& format = invocation.arguments.format;
    if (!format.empty() && format != "text" && format != "binary" && format != "python")
        throw Error("--format {}: write text, binary or python.", format);
    if (format == "binary" && standardOutputIsTerminal())
        throw Error("Standard output is a terminal. Redirect a binary configuration to a file.");
    const Selected data = invocation.openSelected(ValueForm::Stored);
    const auto* records = std::get_if<RecordSetPtr>(&data);
    if (!records)
        throw Error("A parser configuration describes records, and these are tensors. List them with tscope ls.");

    const SchemaForm form = format == "python"   ? SchemaForm::Python
                            : format == "binary" ? SchemaForm::Binary
                                                 : SchemaForm::Text;
    const WrittenSchema schema = writeSchema(**records, invocation.view().decodings, form, invocation.progress);
    invocation.terminal.write(schema.content);
    for (const std::string& warning : schema.warnings)
        invocation.terminal.tell("warning: " + warning);
    return invocation.report(schema.problems);
}

} // namespace tensorscope::cli
