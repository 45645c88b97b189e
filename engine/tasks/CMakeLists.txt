furrow_library(tasks
  SUBFOLDERS fuel soil_properties soil_temperature table traction
  PUBLIC furrow::learn
  PRIVATE furrow::physics)
