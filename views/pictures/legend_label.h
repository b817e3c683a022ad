#pragma once

#include "model/items/scene.h"

#include <QLabel>

namespace tensorscope {

/// Patches of colour with their names, on as many lines as they take. It hides while there are none.
class LegendLabel : public QLabel {
    Q_OBJECT

public:
    explicit LegendLabel(const QString& name);

    void setEntries(const std::vector<LegendEntry>& entries);
    void setLegend(const Legend& legend);
};

} // namespace tensorscope
