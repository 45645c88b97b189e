# The peers of `./dev bench`.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - numpy
  - pandas
  - scipy
  - scikit-learn
  - onnx
  - onnxruntime=*=*cpu*
  - xgboost=*=cpu*
  - keras>=3
  - jax
  - jaxlib=*=cpu*
  - grpcio
  - protobuf
  - psycopg
