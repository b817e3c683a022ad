#pragma once

#include "model/loader/view_state.h"
#include "views/common/controls.h"

namespace tensorscope {

/// Says how the view differs from the data as it is stored, beyond its filter. Each button takes one thing away.
class ViewBar : public QWidget {
    Q_OBJECT

public:
    explicit ViewBar(ViewState& state);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Chip {
        QString text;
        QString tip;
        std::function<void(View&)> remove;
    };

    std::vector<Chip> chips() const;
    void refresh();

    ViewState& m_state;
    QBoxLayout* m_buttons = row({}, 0);
};

} // namespace tensorscope
