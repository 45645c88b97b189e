furrow_library(physics PUBLIC furrow::data PRIVATE PkgConfig::RE2)
# As for the tasks.
target_compile_options(furrow_physics PRIVATE -fno-math-errno -fno-trapping-math -ftree-vectorize)
