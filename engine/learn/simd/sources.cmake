# Sets simd_sources to this folder's sources, and gives them their flags.
#
# Each includes itself once for each instruction set, so they cannot be unified. What is left to
# compile: AVX-512, AVX2, NEON and plain C++. A product and a sum are fused only where the source
# says so, which lets two loops round alike.
file(GLOB simd_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
set_source_files_properties(${simd_sources} PROPERTIES
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)"
  COMPILE_OPTIONS -ffp-contract=off)
# Interleaves the unrolled exponentials, each of whose steps waits for the one before. The second
# flag is for clang-tidy, which reads GCC's commands.
set_property(SOURCE "${CMAKE_CURRENT_LIST_DIR}/kernel_sum.cc" APPEND PROPERTY COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns>" -Wno-ignored-optimization-argument)
