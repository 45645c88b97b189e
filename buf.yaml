# The rules for the protos. tests/proto/lint.sh applies them.
version: v2
modules:
  - path: proto

lint:
  use:
    - STANDARD
  ignore_only:
    # As in Google's AIPs 131 to 135, a call replies with the resource itself, or with Empty. So a
    # reply has its resource's name, and several calls share it. Downloads share Chunk.
    RPC_REQUEST_RESPONSE_UNIQUE:
      - proto/furrow/v1/fleet_service.proto
      - proto/furrow/v1/model_service.proto
      - proto/furrow/v1/training_service.proto
    RPC_RESPONSE_STANDARD_NAME:
      - proto/furrow/v1/fleet_service.proto
      - proto/furrow/v1/model_service.proto
      - proto/furrow/v1/owner_service.proto
      - proto/furrow/v1/prediction_service.proto
      - proto/furrow/v1/training_service.proto
    PACKAGE_VERSION_SUFFIX:
      # The Open Inference Protocol fixes this package's name.
      - proto/inference
      # No client sees these. Model files and stores carry their own version numbers.
      - proto/furrow/artifact
      - proto/furrow/server
      - proto/furrow/study
    # The zero of each of these enums has a meaning, which stored models and studies rely on.
    ENUM_ZERO_VALUE_SUFFIX:
      - proto/furrow/artifact
      - proto/furrow/study
    # No client sees these. Each file's package is the C++ namespace of the layer that uses it.
    DIRECTORY_SAME_PACKAGE:
      - proto/furrow/server
    PACKAGE_DIRECTORY_MATCH:
      - proto/furrow/server

breaking:
  # The strictest set: the wire format, JSON and generated code must all go on working.
  use:
    - FILE
  # The released API had none of these options, and they were added on purpose. Remove the
  # exceptions once tests/proto/released_api.binpb is of a release that has them.
  except:
    - FILE_SAME_CSHARP_NAMESPACE
    - FILE_SAME_GO_PACKAGE
    - FILE_SAME_JAVA_MULTIPLE_FILES
    - FILE_SAME_JAVA_OUTER_CLASSNAME
    - FILE_SAME_JAVA_PACKAGE
