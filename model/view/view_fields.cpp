#include "model/view/view_fields.h"

#include "model/data/text.h"
#include "model/view/field_binding.h"

namespace tensorscope {
namespace {

/// Has a list of names go into one argument.
ViewField withCommas(ViewField field)
{
    field.arguments = [names = field.arguments](const View& view) {
        return names(view).empty() ? std::vector<std::string>() : std::vector{joinNames(names(view))};
    };
    field.addArgument = [addName = field.addArgument](View& view, const std::string& list) {
        for (const std::string& name : splitNames(list))
            addName(view, name);
    };
    return field;
}

std::vector<ViewField> makeFields()
{
    using field_values::bind;
    using Part = ViewPart;
    using enum ViewField::Suits;
    return {
        bind<&View::paths>({"paths", Part::Address, Both}),
        bind<&View::pick>(
            {"pick", Part::Address, Both, "KIND", "Of a folder with several: its records, log or checkpoints"}),
        bind<&View::split>({"split", Part::Address, Both, "NAME", "The split to read, or all"}),
        bind<&View::as, &DecodeAs::type>(
            {"as", Part::Type, Records, "TYPE", "Decode records as bytes, or as this protobuf type"}),
        bind<&View::as, &DecodeAs::definitions>(
            {"proto", Part::Type, Records, "FILE", "Add your own .proto file or descriptor set"}),
        bind<&View::decodings>(
            {"decode", Part::Reading, Records, "COLUMN=HOW", "Read a column as tensor, or as in uint8[28,28,1]"}),
        bind<&View::labels>({"labels", Part::Reading, Records, "COLUMN=FILE", "Print ids as names"}),
        bind<&View::vocabularies>(
            {"vocab", Part::Reading, Both, "COLUMN=FILE", "Print ids, or name an embedding's rows, as text"}),
        withCommas(bind<&View::dates>({"dates", Part::Reading, Records, "A,B", "Print these timestamps as dates"})),
        withCommas(bind<&View::stepColumns>({"step-columns", Part::Reading, Records, "A,B",
                                             "The columns, or groups of them, with a value for each step"})),
        bind<&View::hasRowsOfSteps>(
            {"steps", Part::Reading, Records, "", "A row for each step of an episode or a sequence"}),
        bind<&View::assignments>(
            {"set", Part::Reading, Records, "NAME=EXPR", "Add or replace a column; may be repeated"}),
        bind<&View::boxes>({"boxes", Part::Rules, Records, "XMIN,YMIN,XMAX,YMAX",
                            "The columns of boxes; may end in :pixels or :relative"}),
        bind<&View::boxClasses>({"box-classes", Part::Rules, Records, "COLUMN", "The column of their classes"}),
        bind<&View::schema>(
            {"schema", Part::Rules, Records, "FILE", "Also find what this parser configuration rejects"}),
        bind<&View::patterns>(
            {"tensor", Part::Shaping, Tensors, "PATTERN", "An exact name, else a glob; may be repeated"}),
        bind<&View::exclusions>({"exclude", Part::Shaping, Tensors, "PATTERN", "Leave these out"}),
        bind<&View::rows>({"rows", Part::Selection, Both, "A:B", "Positions A up to but not including B"}),
        bind<&View::scope>(
            {"scope", Part::Selection, Tensors, "NAME", "Only the tensors under this, as in model.layers.3"}),
        bind<&View::where>({"where", Part::Selection, Both, "EXPR", "Only what this filter holds for"}),
        withCommas(bind<&View::unique>({"unique", Part::Selection, Records, "A,B",
                                        "Only the first record with each combination of these; '*' for all"})),
        bind<&View::sample>({"sample", Part::Selection, Records, "N|P%", "Exactly N records at random, or about P%"}),
        bind<&View::seed>({"seed", Part::Selection, Records, "N", "For --sample and --shuffle (0)"}),
        bind<&View::isShuffled>({"shuffle", Part::Order, Records, "", "In a random order"}),
        bind<&View::sort>({"sort", Part::Order, Both, "EXPR", "In the order of this value, the least first"}),
        bind<&View::isDescending>({"descending", Part::Order, Both, "", "The greatest first"}),
        bind<&View::limit>({"limit", Part::Selection, Both, "N", "At most N of those"}),
        withCommas(bind<&View::columns>({"columns", Part::Columns, Records, "A,B", "These columns, in this order"})),
        bind<&View::slice>({"slice", Part::Shaping, Tensors, "SLICE", "NumPy's basic indexing, as in '2,:,1:9:2'"}),
        bind<&View::weightsOnly>({"weights-only", Part::Shaping, Tensors, "", "Leave out optimizer state"}),
        bind<&View::transposes>(
            {"transpose", Part::Shaping, Tensors, "PATTERN=AXES", "Reorder axes, as in '*/kernel=1,0'"}),
        bind<&View::readableNames>(
            {"readable-names", Part::Shaping, Tensors, "", "Use the names from the object graph"}),
        bind<&View::renames>({"rename", Part::Shaping, Tensors, "REGEX=TEXT", "Replace every match in the names"}),
        bind<&View::waivers>({"ignore", Part::Waivers, Both, "ID[:COLUMN]", "Waive this finding; may be repeated"}),
        withCommas(bind<&View::marks>({"marks", Part::Marks, Records, "N,N", "The records for which marked() holds"})),
        bind<&View::place, &Place::tab>({"place/tab", Part::Place, Both}),
        bind<&View::place, &Place::selected>({"place/selected", Part::Place, Both}),
        bind<&View::place, &Place::record>({"place/record", Part::Place, Records}),
        bind<&View::place, &Place::measure>({"place/measure", Part::Place, Records}),
        bind<&View::place, &Place::slice>({"place/slice", Part::Place, Tensors}),
        bind<&View::place, &Place::pinned>({"place/pinned", Part::Place, Records}),
        bind<&View::place, &Place::hidden>({"place/hidden", Part::Place, Records}),
        bind<&View::place, &Place::figure>({"place/figure", Part::Place, Tensors}),
        bind<&View::place, &Place::search>({"place/search", Part::Place, Records}),
        bind<&View::place, &Place::hiddenRuns>({"place/hidden-runs", Part::Place, Records}),
        bind<&View::place, &Place::splitBy>({"place/split-by", Part::Place, Records}),
        bind<&View::place, &Place::groupBy>({"place/group-by", Part::Place, Records}),
        bind<&View::place, &Place::groupFigures>({"place/group-figures", Part::Place, Records}),
        bind<&View::place, &Place::target>({"place/target", Part::Place, Records}),
        bind<&View::place, &Place::plotX>({"place/plot-x", Part::Place, Records}),
        bind<&View::place, &Place::plotY>({"place/plot-y", Part::Place, Records}),
        bind<&View::place, &Place::plotColour>({"place/plot-colour", Part::Place, Records}),
        bind<&View::place, &Place::vectors>({"place/vectors", Part::Place, Records}),
        bind<&View::place, &Place::hasUnitVectors>({"place/unit-vectors", Part::Place, Records}),
        bind<&View::place, &Place::isByDimension>({"place/by-dimension", Part::Place, Records}),
        bind<&View::place, &Place::tokenColour>({"place/token-colour", Part::Place, Records}),
        bind<&View::place, &Place::showsPadding>({"place/padding", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::classMask>({"place/class-mask", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::instanceMasks>(
            {"place/instance-masks", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::keypoints>({"place/keypoints", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::hiddenLayers>(
            {"place/hidden-layers", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::opacity>({"place/opacity", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::bands>({"place/bands", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::stretch>({"place/stretch", Part::Place, Records}),
        bind<&View::place, &Place::pictures, &PictureChoices::noData>({"place/no-data", Part::Place, Records}),
        bind<&View::place, &Place::checkedFilter>({"place/checked", Part::Place, Records}),
        bind<&View::place, &Place::run>({"place/run", Part::Place, Tensors}),
        bind<&View::comparison, &Comparison::paths>({"compare/paths", Part::Comparison, Both}),
        bind<&View::comparison, &Comparison::pick>({"compare/pick", Part::Comparison, Both}),
        bind<&View::comparison, &Comparison::split>({"compare/split", Part::Comparison, Both}),
        bind<&View::comparison, &Comparison::isFiltered>({"compare/filtered", Part::Comparison, Both}),
        bind<&View::comparison, &Comparison::isOfRest>({"compare/rest", Part::Comparison, Records}),
        bind<&View::comparison, &Comparison::columns>({"compare/columns", Part::Comparison, Records}),
        bind<&View::comparison, &Comparison::tolerance>({"compare/tolerance", Part::Comparison, Tensors}),
        bind<&View::comparison, &Comparison::where>({"compare/where", Part::Comparison, Tensors}),
        bind<&View::comparison, &Comparison::changes, &TensorChanges::weightsOnly>(
            {"compare/weights-only", Part::Comparison, Tensors}),
        bind<&View::comparison, &Comparison::changes, &TensorChanges::transposes>(
            {"compare/transpose", Part::Comparison, Tensors}),
        bind<&View::comparison, &Comparison::changes, &TensorChanges::readableNames>(
            {"compare/readable-names", Part::Comparison, Tensors}),
        bind<&View::comparison, &Comparison::changes, &TensorChanges::renames>(
            {"compare/rename", Part::Comparison, Tensors}),
    };
}

} // namespace

std::span<const ViewField> viewFields()
{
    static const std::vector<ViewField> fields = makeFields();
    return fields;
}

bool ViewField::isSetIn(const View& view) const
{
    static const View blank;
    return !isSameIn(view, blank);
}

ViewParts partsUsingMarks(const View& view)
{
    ViewParts parts;
    const auto note = [&parts](const std::string& expression, ViewPart part) {
        if (expression.find("marked") != std::string::npos)
            parts = parts.with({part});
    };
    note(view.where, ViewPart::Selection);
    note(view.sort, ViewPart::Order);
    for (const Assignment& assignment : view.assignments)
        note(assignment.expression, ViewPart::Reading);
    return parts;
}

ViewParts changedParts(const View& before, const View& after)
{
    ViewParts parts;
    for (const ViewField& field : viewFields()) {
        if (!field.isSameIn(before, after))
            parts = parts.with({field.part});
    }
    return parts.has(ViewPart::Marks) ? parts.with(partsUsingMarks(after)) : parts;
}

View partOf(const View& view, ViewParts parts)
{
    View part;
    copyParts(view, parts.meets(partsUsingMarks(view)) ? parts.with({ViewPart::Marks}) : parts, part);
    return part;
}

void copyParts(const View& from, ViewParts parts, View& to)
{
    for (const ViewField& field : viewFields()) {
        if (parts.has(field.part))
            field.copy(from, to);
    }
}

void forEachPath(View& view, const std::function<void(Path&)>& visit)
{
    for (const ViewField& field : viewFields())
        field.forEachPath(view, visit);
}

View withFullPaths(View view)
{
    forEachPath(view, [](Path& path) { path = fullPath(path); });
    return view;
}

} // namespace tensorscope
