#pragma once

#include "model/io/module.h"
#include "modules/simd/kernels.h"

namespace tensorscope {

inline const simd::Kernels& kernels()
{
    return moduleTable<simd::Kernels>();
}

} // namespace tensorscope
