#pragma once

#include "model/analysis/checks/waiver.h"
#include "model/analysis/content/box_choice.h"
#include "model/analysis/content/picture_choices.h"
#include "model/formats/source.h"
#include "model/view/choices.h"

namespace tensorscope {

/// A file that names the ids of a column.
struct NameFile {
    std::string column;
    Path path;

    bool operator==(const NameFile&) const = default;
};

/// As a place: whichever record is shown last.
inline constexpr RecordNumber lastRecord = RecordRange::noEnd;

/// Where the user is in the window. None of it changes what tscope reads.
struct Place {
    std::string tab;
    std::string selected; ///< A column, or a tensor's key.
    std::optional<RecordNumber> record;
    std::string measure; ///< What is plotted of the selected column, unless its values are.
    std::string slice;   ///< Of the selected tensor.
    std::vector<std::string> pinned;
    std::vector<std::string> hidden;
    std::string figure; ///< What is plotted of a model's layers.
    std::string search; ///< Among the tags of a log.
    std::vector<std::string> hiddenRuns;
    std::string splitBy; ///< The column by whose classes the distribution is split.
    std::vector<std::string> groupBy;
    std::vector<std::string> groupFigures; ///< The columns that are averaged in each group.
    std::string target;                    ///< What the columns are ranked for.
    std::string plotX;
    std::string plotY;
    std::string plotColour;
    std::string vectors; ///< The column whose principal components are plotted, and whose neighbours are listed.
    bool hasUnitVectors = false;
    bool isByDimension = false;
    std::string tokenColour; ///< The list by which tokens are coloured. Empty for the likeliest.
    bool showsPadding = false;
    PictureChoices pictures;
    /// Set while the filter only points at a finding: the one whose hits had been checked.
    std::optional<std::string> checkedFilter;
    std::vector<Path> run; ///< What opens the run that this checkpoint is seen as a part of.

    bool operator==(const Place&) const = default;
};

/// What can be made of tensors on their way out of a view, on top of what that makes of them.
struct TensorChanges {
    bool weightsOnly = false;
    std::vector<std::string> transposes;
    bool readableNames = false;
    std::vector<std::string> renames;

    bool operator==(const TensorChanges&) const = default;
};

/// The other side of a comparison, B. It is read and selected as A is, but for what this says.
struct Comparison {
    std::vector<Path> paths; ///< None while nothing is being compared.
    std::string pick;
    std::string split;
    bool isFiltered = false;
    bool isOfRest = false;            ///< It has the records for which A's filter does not hold.
    std::vector<std::string> columns; ///< Those that are compared, if not all.
    TensorChanges changes;            ///< Made to A first.
    std::optional<double> tolerance;
    std::string where; ///< A filter on the figures of the comparison itself.

    bool operator==(const Comparison&) const = default;
};

/// A source, how it is read, and what is looked at: all that tscope's options say and that the window shows. Each
/// member has a row in the table of view_fields.cpp, which makes it an option, a key of the file and a part of history.
struct View {
    std::vector<Path> paths;
    std::string pick;
    std::string split;
    DecodeAs as;

    // Of tensors, these go first. Each is an exact name, else a glob.
    std::vector<std::string> patterns;
    std::vector<std::string> exclusions;

    RecordRange rows;
    std::string scope; ///< The start of tensors' readable names, up to a dot or a slash.
    std::string where;
    std::vector<std::string> unique; ///< Columns, or "*" for whole records.
    std::optional<SampleSize> sample;
    std::uint64_t seed = 0;
    std::string sort;
    bool isDescending = false;
    bool isShuffled = false;
    std::optional<std::uint64_t> limit;

    std::vector<std::string> columns; ///< None for all.
    std::vector<Decoding> decodings;
    std::vector<NameFile> labels;
    std::vector<NameFile> vocabularies;
    std::vector<std::string> dates;       ///< Columns that count the time since 1970.
    std::vector<std::string> stepColumns; ///< None to go by metadata and the conventions.
    bool hasRowsOfSteps = false;
    std::vector<Assignment> assignments;
    std::vector<Mark> marks;
    std::optional<BoxChoice> boxes;
    std::string boxClasses;
    Path schema;
    std::vector<Waiver> waivers;

    // What is made of the chosen tensors, in this order.
    std::string slice;
    bool weightsOnly = false;
    std::vector<std::string> transposes; ///< "PATTERN=3,2,0,1"
    bool readableNames = false;
    std::vector<std::string> renames; ///< "REGEX=TEXT"

    Place place;
    Comparison comparison;

    /// Of just that source, as it is stored.
    static View of(const Source& source);
    bool isOf(const Source& source) const;
    /// Its first path, with the part of that which it takes.
    Path fullName() const;
    /// Throws Error as recognise() and chooseOne() do.
    Source findSource(const Progress& progress) const;

    /// The columns whose numbers are printed as names or as dates.
    std::vector<std::string> namedColumns() const;
    /// In place of any other names of that column.
    void setNames(const NameFile& file, IdNames::Use use);
    /// Without a decoding, the column is shown as it is stored.
    void setDecoding(const std::string& column, const std::optional<Decoding>& decoding);
    /// A filter that the user has asked for, whose hits are then also what is checked.
    void setFilter(const std::string& filter);

    std::string_view rowNoun() const { return hasRowsOfSteps ? "step" : "record"; }
    /// Narrows it to these rows, by the numbers that they are shown with.
    void keepRows(RecordRange shown);
    /// An empty expression is the stored order.
    void setOrder(const std::string& expression, bool descends);

    bool hasOrder() const { return isShuffled || !sort.empty(); }

    void add(const TensorChanges& changes);
    /// Clears what means nothing without another field, such as a direction without an order.
    void dropMeaningless();

    /// The two sides of its comparison, each as a view of its own.
    std::pair<View, View> comparedSides() const;

    bool operator==(const View&) const = default;
};

} // namespace tensorscope
