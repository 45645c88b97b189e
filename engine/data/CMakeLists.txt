furrow_library(data PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::cord)
