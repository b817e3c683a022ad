tensorscope_module(simd USES hwy::hwy hwy::hwy_contrib)
