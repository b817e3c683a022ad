#pragma once

#include "model/view/view_fields.h"

#include <QObject>

namespace tensorscope {

/// The view of one open source. The window edits it, and everything on screen follows from it.
class ViewState : public QObject {
    Q_OBJECT

public:
    /// The parts that the source was opened by, which only opening it anew can change.
    static constexpr ViewParts fixedParts = openingParts.with({ViewPart::Shaping});

    explicit ViewState(View view);

    const View& view() const { return m_view; }
    void set(View view);
    void edit(const std::function<void(View&)>& change);

    /// Calls `react` after each change of these parts.
    void watch(ViewParts parts, const QObject* receiver, std::function<void()> react) const;

    /// The same for one member of the place.
    template <typename Value>
    void watch(Value Place::* member, const QObject* receiver, std::function<void()> react) const
    {
        watch({ViewPart::Place}, receiver,
              [this, member, react = std::move(react), seen = m_view.place.*member]() mutable {
                  if (seen == m_view.place.*member)
                      return;
                  seen = m_view.place.*member;
                  react();
              });
    }

Q_SIGNALS:
    void changed(tensorscope::ViewParts parts);
    /// For a view that differs in a fixed part. The present one stays.
    void reopenRequested(const tensorscope::View& view);

private:
    View m_view;
};

} // namespace tensorscope
