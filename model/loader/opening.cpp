#include "model/loader/opening.h"

#include "model/analysis/records/decoding_guesses.h"
#include "model/formats/recognise.h"
#include "model/query/view_fit.h"
#include "model/view/view_file.h"

namespace tensorscope {
namespace {

/// A run opens as its newest save.
View addressOfLeaf(const Source& source)
{
    if (source.kind != Source::Kind::Run)
        return View::of(source);
    return View::of(*std::ranges::find(source.children, source.newest, &Source::name));
}

bool holds(const Source& source, const View& address)
{
    return address.isOf(source) ||
           std::ranges::any_of(source.children, [&address](const Source& child) { return holds(child, address); });
}

Source recognisePaths(const std::vector<Path>& paths, const Progress& progress)
{
    return recognise({paths.begin(), paths.end()}, progress);
}

/// A save is shown among the others of its run, as long as that is still there.
void widenToRun(Recognised& recognised, const std::vector<Path>& run, const View& address, const Progress& progress)
try {
    Source source = recognisePaths(run, progress);
    if (holds(source, address)) {
        recognised.root = run;
        recognised.source = std::move(source);
    }
} catch (const Error&) {
    return; // The save alone will do.
}

void openWithType(const Source& source, bool isTypeGiven, Opened& opened, const Progress& progress)
try {
    opened.data = source.open(opened.view.as, progress);
} catch (const Error& error) {
    if (isTypeGiven || opened.view.as == DecodeAs())
        throw;
    opened.data = source.open({}, progress);
    opened.dropped.push_back(fmt::format("as {} ({})", opened.view.as.type, error.what()));
    opened.view.as = {};
}

bool needsFitting(const Opened& opened)
try {
    requireSuitedOptions(opened.data, opened.view);
    return std::holds_alternative<TensorSetPtr>(opened.data);
} catch (const Error&) {
    return true;
}

} // namespace

Recognised recogniseForWindow(const std::vector<Path>& paths, const GivenOptions& options, const Memory::Reader& memory,
                              const Progress& progress)
{
    const View view = withFullPaths(options.over(viewOfPaths(paths, progress)));
    Recognised recognised{view.paths, recognisePaths(view.paths, progress)};
    const bool isSaved = std::ranges::any_of(paths, isViewFile);
    if (isSaved || !view.split.empty() || !view.pick.empty())
        recognised.named = addressOfLeaf(chooseOne(recognised.source, view.split, view.pick));
    else
        recognised.lastSeen = memory.lastSeenIn(view.paths, recognised.warnings);
    if (isSaved)
        recognised.saved = view;
    if (recognised.named && !view.place.run.empty())
        widenToRun(recognised, view.place.run, *recognised.named, progress);
    return recognised;
}

Opened openForWindow(const Source& source, const ViewChoice& choice, const Memory::Reader& memory, Progress& progress)
{
    const View address = View::of(source);
    Opened opened;
    opened.remembered = memory.recall(address, opened.warnings);
    std::optional<View> earlier = choice.given ? choice.given : opened.remembered;
    if (!earlier && choice.inheritedFrom)
        earlier = memory.recall(*choice.inheritedFrom, opened.warnings);
    opened.view = earlier.value_or(choice.inherited.value_or(View()));
    if (opened.view.marks.empty() && opened.remembered) // A view without marks is no reason to lose them.
        opened.view.marks = opened.remembered->marks;
    const DecodeAs typeBefore = opened.view.as;
    if (choice.change)
        choice.change(opened.view);
    copyParts(address, {ViewPart::Address}, opened.view);
    opened.view = withFullPaths(opened.view);
    if (needsFileOutOfReach(opened.view, progress))
        opened.toRemember = opened.view;
    openWithType(source, choice.given || opened.view.as != typeBefore, opened, progress);

    if (needsFitting(opened)) {
        FittedView fitted = fitView(opened.data, opened.view, progress);
        opened.view = std::move(fitted.view);
        std::ranges::move(fitted.dropped, std::back_inserter(opened.dropped));
    }
    if (const auto* tensors = std::get_if<TensorSetPtr>(&opened.data)) {
        opened.tensors = ShapedTensors::of(*tensors, opened.view, progress);
    } else if (!earlier) {
        for (const Decoding& evident : evidentDecodings(*std::get<IndexedRecordsPtr>(opened.data), progress)) {
            if (std::ranges::count(opened.view.decodings, evident.column, &Decoding::column) == 0)
                opened.view.decodings.push_back(evident);
        }
    }
    return opened;
}

} // namespace tensorscope
