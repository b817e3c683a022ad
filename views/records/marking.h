#pragma once

#include "model/loader/records/record_session.h"
#include <QToolButton>

namespace tensorscope {

/// Marks or unmarks what a pane has selected, also by the key M. It says how many are marked, and its menu shows them.
class MarkButton : public QToolButton {
    Q_OBJECT

public:
    static constexpr std::size_t mostAtOnce = 100'000;
    /// It need not give more than one past that.
    using Selected = std::function<std::vector<RecordNumber>()>;

    /// The key works while one of `keyOwners` has the focus.
    MarkButton(RecordSession& session, Selected selected, std::initializer_list<QWidget*> keyOwners);

private:
    void toggleSelected();
    void fillMenu();

    RecordSession& m_session;
    Selected m_selected;
};

} // namespace tensorscope
