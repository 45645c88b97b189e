furrow_library(tasks
  SUBFOLDERS fuel soil_properties soil_temperature traction
  PUBLIC furrow::learn
  PRIVATE furrow::physics)
# No code reads errno or the floating-point flags. Without them a square root is one instruction, a
# choice between two numbers needs no branch, and loops over days go in vectors. No result changes.
target_compile_options(furrow_tasks PRIVATE -fno-math-errno -fno-trapping-math -ftree-vectorize)
