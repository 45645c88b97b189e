# What the Python tests and linters run in. tools.sh makes it anew whenever this file changes.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - hatchling
  - pytest>=8
  - ruff=0.16
  - mypy>=1.15
  - pandas-stubs
  - types-protobuf
  - types-tqdm
  - grpcio
  - protobuf
  - tqdm
  - pandas
  - tritonclient
  # For tritonclient.http.
  - geventhttpclient
  - grpcurl
  - openapi-spec-validator
  - buf=1.66
  # They sign the tokens of tests/sign_on.
  - pyjwt
  - cryptography
