furrow_library(test_models PUBLIC furrow::test_support furrow::model PRIVATE furrow::builtin)
