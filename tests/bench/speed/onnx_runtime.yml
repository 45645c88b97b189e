# The library behind the C++ peer of `./dev bench cpp_server`.
channels:
  - conda-forge
dependencies:
  - onnxruntime-cpp=*=*cpu*
