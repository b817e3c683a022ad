#include "model/view/view_arguments.h"

#include "model/analysis/checks/filter_text.h"
#include "model/data/text.h"
#include "model/view/view_file.h"

namespace tensorscope {

void GivenOptions::add(const ViewField& field, const std::string& argument)
try {
    field.addArgument(m_values, argument);
    if (std::ranges::count(m_fields, &field) == 0)
        m_fields.push_back(&field);
} catch (const Error& error) {
    throw Error(about(field.option() + " " + argument), "{}", error.reason());
}

View GivenOptions::over(View view) const
{
    const std::string filter = view.where;
    if (m_values.hasOrder()) { // There are no options that would turn these off.
        view.sort.clear();
        view.isDescending = view.isShuffled = false;
    }
    std::vector<Assignment> assignments = view.assignments; // Its filter may need them.
    std::ranges::copy(m_values.assignments, std::back_inserter(assignments));
    for (const ViewField* field : m_fields)
        field->copy(m_values, view);
    view.where = bothFilters(filter, m_values.where);
    view.assignments = std::move(assignments);
    // A column has one kind of names.
    for (const NameFile& file : m_values.labels)
        view.setNames(file, IdNames::Use::Labels);
    for (const NameFile& file : m_values.vocabularies)
        view.setNames(file, IdNames::Use::Vocabulary);
    return view;
}

View viewOfPaths(const std::vector<Path>& paths, const Progress& progress)
{
    const auto file = std::ranges::find_if(paths, isViewFile);
    if (file == paths.end())
        return {.paths = paths};
    if (paths.size() > 1)
        throw Error(about(*file), "is a view, and cannot be pooled with other paths.");
    return readView(*file, progress);
}

CommandLine& CommandLine::addPath(const Path& path)
{
    // A name must not pass for an option.
    m_words.push_back(shellQuoted(path.native().starts_with('-') ? "./" + path.native() : path.native()));
    return *this;
}

CommandLine& CommandLine::add(std::string_view option, const std::string& value)
{
    if (!value.empty())
        addValue(option, value);
    return *this;
}

CommandLine& CommandLine::addFlag(std::string_view option, bool isSet)
{
    if (isSet)
        m_words.emplace_back(option);
    return *this;
}

CommandLine& CommandLine::addView(const View& view, ViewParts parts)
{
    for (const Path& path : view.paths)
        addPath(path);
    for (const ViewField& field : viewFields()) {
        if (!field.isOption() || !parts.has(field.part))
            continue;
        for (const std::string& argument : field.arguments(view)) {
            if (field.form == ViewField::Form::Flag)
                addFlag(field.option());
            else
                addValue(field.option(), argument);
        }
    }
    return *this;
}

void CommandLine::addValue(std::string_view option, const std::string& value)
{
    m_words.push_back(fmt::format("{}{}{}", option, value.starts_with('-') ? '=' : ' ', shellQuoted(value)));
}

std::string CommandLine::text() const
{
    return fmt::format("{}", fmt::join(m_words, " "));
}

} // namespace tensorscope
