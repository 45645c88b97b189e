furrow_library(learn
  PUBLIC furrow::stats furrow::artifact_proto
  PRIVATE Eigen3::Eigen PkgConfig::XGBOOST)
