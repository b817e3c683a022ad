#pragma once

#include "model/data/tensor_set.h"
#include <map>

namespace tensorscope {

/// Values and bytes, in which a tied weight counts once.
struct Totals {
    struct Amount {
        std::uint64_t values = 0;
        std::uint64_t bytes = 0;
    };

    std::uint64_t tensors = 0;
    std::uint64_t bytes = 0;
    std::map<Role, Amount> byRole;
    std::map<std::string, Amount> weightsByType;

    static Totals of(const TensorSetInfo& tensors, std::span<const TensorId> ids);
    void add(const TensorInfo& tensor);
    Amount ofRole(Role role) const;
    /// "219 tensors, 20,721,920 parameters, 41.4 MB: bfloat16"
    std::string text() const;
};

/// Adds "dtypes", and "scopes" for the outermost levels of the names.
void addTotalsJson(const TensorSetInfo& tensors, Json& json);

} // namespace tensorscope
