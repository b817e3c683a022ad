tensorscope_module(simd USES hwy::hwy hwy::hwy_contrib)
# Highway includes each of these again for every instruction set, which needs a translation unit of its own.
set_target_properties(simd_module PROPERTIES UNITY_BUILD OFF)
