#pragma once

#include "model/view/field_values.h"
#include "model/view/view_fields.h"

namespace tensorscope::field_values {

/// How a member of each kind holds its values: as itself, perhaps, or in a list.
template <typename Value>
struct Holder {

    static constexpr ViewField::Form form = ViewField::Form::One;

    static auto items(auto& member) { return std::span(&member, member == Value() ? 0 : 1); }
    static Value& add(Value& member) { return member; }
};

template <typename Value>
struct Holder<std::optional<Value>> {
    static constexpr ViewField::Form form = ViewField::Form::One;

    static auto items(auto& member) { return std::span(member ? &*member : nullptr, member ? 1 : 0); }
    static Value& add(std::optional<Value>& member) { return member.emplace(); }
};

template <typename Value>
struct Holder<std::vector<Value>> {
    static constexpr ViewField::Form form = ViewField::Form::Many;

    static auto items(auto& member) { return std::span(member); }
    static Value& add(std::vector<Value>& member) { return member.emplace_back(); }
};

template <typename Member>
void bindValues(ViewField& field, auto memberOf)
{
    using Held = Holder<Member>;
    field.form = Held::form;
    field.arguments = [memberOf](const View& view) {
        std::vector<std::string> texts;
        for (const auto& item : Held::items(memberOf(view)))
            texts.push_back(textOf(item));
        return texts;
    };
    field.addArgument = [memberOf](View& view, const std::string& text) { parse(text, Held::add(memberOf(view))); };
    field.json = [memberOf](const View& view) {
        Json list = Json::array();
        for (const auto& item : Held::items(memberOf(view)))
            list.push_back(jsonOf(item));
        return Held::form == ViewField::Form::Many || list.empty() ? list : list.front();
    };
    field.setJson = [memberOf](View& view, const Json& json) {
        memberOf(view) = Member();
        if (Held::form == ViewField::Form::One)
            return read(json, Held::add(memberOf(view)));
        if (!json.is_array())
            throw Error("write a list.");
        for (const Json& item : json)
            read(item, Held::add(memberOf(view)));
    };
    field.forEachPath = [memberOf](View& view, const std::function<void(Path&)>& visit) {
        for (auto& item : Held::items(memberOf(view))) {
            if (Path* path = pathIn(item))
                visit(*path);
        }
    };
}

void bindFlag(ViewField& field, auto memberOf)
{
    field.form = ViewField::Form::Flag;
    field.arguments = [memberOf](const View& view) { return std::vector<std::string>(memberOf(view) ? 1 : 0); };
    field.addArgument = [memberOf](View& view, const std::string&) { memberOf(view) = true; };
    field.json = [memberOf](const View& view) { return Json(memberOf(view)); };
    field.setJson = [memberOf](View& view, const Json& json) {
        if (!json.is_boolean())
            throw Error("write true or false.");
        memberOf(view) = json.get<bool>();
    };
    field.forEachPath = [](View&, const std::function<void(Path&)>&) {};
}

/// Completes the description of a field, given the members that lead to it from a View.
template <auto... members>
ViewField bind(ViewField field)
{
    const auto memberOf = [](auto& view) -> auto& { return (view.*....*members); };
    using Member = std::remove_cvref_t<decltype(memberOf(std::declval<View&>()))>;
    field.isSameIn = [memberOf](const View& a, const View& b) { return memberOf(a) == memberOf(b); };
    field.copy = [memberOf](const View& from, View& to) { memberOf(to) = memberOf(from); };
    if constexpr (std::is_same_v<Member, bool>)
        bindFlag(field, memberOf);
    else
        bindValues<Member>(field, memberOf);
    return field;
}

} // namespace tensorscope::field_values
