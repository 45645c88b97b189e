furrow_library(learn
  SUBFOLDERS kernel network optimize prepare sequence trees
  PUBLIC furrow::stats furrow::artifact_proto
  PRIVATE Eigen3::Eigen "${SVM_LIBRARY}" hwy::hwy)
furrow_load_late(furrow_learn FURROW_LIBXGBOOST "${XGBOOST_LINK_LIBRARIES}" ${XGBOOST_INCLUDE_DIRS})

include(simd/sources.cmake)
target_sources(furrow_learn PRIVATE ${simd_sources})
