#include "model/items/question_lists.h"

#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

ListCell meanCell(const Groups::Figures& column, std::size_t group)
{
    const GroupFigures* figures = column.of(group);
    if (!figures)
        return {};
    return {.text = qs(column.meanText(group)),
            .number = figures->mean(),
            .tip = QObject::tr("Of %1 from %2 to %3, with a std of %4")
                       .arg(qs(counted(figures->finite, "value")), qs(rounded(static_cast<double>(figures->min))),
                            qs(rounded(static_cast<double>(figures->max))), qs(rounded(figures->deviation())))};
}

/// Numbers sort by their values, and bins by their edges.
ListCell keyCell(const GroupedRecords& result, std::size_t group, std::size_t key)
{
    const KeyValue value = result.valuesOf(group)[key];
    ListCell cell{.text = qs(result.textOf(value, key)),
                  .tone = value.form == KeyValue::Form::None ? Tone::Muted : Tone::Plain};
    const std::vector<double>& edges = result.by[key].edges;
    if (value.form == KeyValue::Form::Number)
        cell.number = value.number;
    else if (value.form == KeyValue::Form::Bin)
        cell.number = value.number == 0 ? -HUGE_VAL : edges[static_cast<std::size_t>(value.number) - 1];
    return cell;
}

} // namespace

ListContent groupList(const std::shared_ptr<const GroupedRecords>& result)
{
    ListContent list{.items = result->groups.order};
    for (const GroupedRecords::Key& key : result->by)
        list.headings.push_back(
            {shown(key.expression, 60), result->by.size() == 1 ? 18 : 12, key.dtype != DType::String});
    list.headings.insert(list.headings.end(), {{QObject::tr("Records")}, {QObject::tr("Share"), 7}});
    for (const Groups::Figures& column : result->groups.columns)
        list.headings.push_back({shown(column.title(), 60)});
    list.cell = [result](std::size_t group, int place) -> ListCell {
        const Groups& groups = result->groups;
        const auto column = static_cast<std::size_t>(place);
        const std::size_t keys = result->by.size();
        if (column < keys)
            return keyCell(*result, group, column);
        if (column == keys)
            return ListCell::ofCount(groups.sizes[group]);
        if (column == keys + 1)
            return {qs(percentage(groups.sizes[group], groups.records)), Number(groups.sizes[group]) / groups.records};
        return meanCell(groups.columns[column - keys - 2], group);
    };
    return list;
}

ListContent rankingList(const std::shared_ptr<const Ranking>& ranking)
{
    ListContent list{
        {textHeading(QObject::tr("Column"), 24), {QObject::tr("Score"), 7}, textHeading(QObject::tr("Note"), 20)}};
    list.listAll(ranking->columns.size());
    list.cell = [ranking](std::size_t item, int column) -> ListCell {
        const RankedColumn& ranked = ranking->columns[item];
        if (column == 1)
            return {QString::number(ranked.score, 'f', 3), ranked.score,
                    ranked.score < 0.0005 ? Tone::Muted : Tone::Plain};
        return column == 0 ? ListCell::ofText(ranked.name)
                           : ListCell::ofText(ranked.note(), ranked.score >= 0.9 ? Tone::Warning : Tone::Muted);
    };
    return list;
}

} // namespace tensorscope
