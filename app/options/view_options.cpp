#include "app/options/view_options.h"

namespace tensorscope {
namespace {

std::string groupOf(const ViewField& field)
{
    if (openingParts.has(field.part))
        return "Opening";
    if (field.part == ViewPart::Rules || field.part == ViewPart::Waivers)
        return "Checking";
    return field.suits == ViewField::Suits::Tensors ? "Tensors" : "Selecting";
}

} // namespace

CLI::Option* addRepeatedOption(CLI::App& command, const std::string& name, const std::string& help,
                               const std::function<void(const std::string&)>& take)
{
    using Texts = std::vector<std::string>;
    return command
        .add_option_function<Texts>(
            name, [take](const Texts& texts) { std::ranges::for_each(texts, take); }, help)
        ->allow_extra_args(false)
        ->expected(1)
        ->take_all();
}

void addViewOptions(CLI::App& command, ViewParts parts, GivenOptions& given)
{
    for (const ViewField& field : viewFields()) {
        if (!field.isOption() || !parts.has(field.part))
            continue;
        const std::string help(field.help);
        const auto take = [&field, &given](const std::string& argument) { given.add(field, argument); };
        CLI::Option* option = nullptr;
        if (field.form == ViewField::Form::Flag)
            option = command.add_flag_callback(field.option(), [take] { take({}); }, help);
        else if (field.form == ViewField::Form::Many)
            option = addRepeatedOption(command, field.option(), help, take);
        else if (field.key == "rows" || field.key == "limit") // The last counts, so that an alias can give a default.
            option = command.add_option_function<std::string>(field.option(), take, help)->take_last();
        else
            option = command.add_option_function<std::string>(field.option(), take, help);
        option->type_name(std::string(field.placeholder))->group(groupOf(field));
    }
}

} // namespace tensorscope
