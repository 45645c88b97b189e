#pragma once

namespace furrow {

namespace artifact {
class Artifact;
}

// An estimator that serves several stages in one quicker form, which no stage can make alone.
class Compilable {
 public:
  virtual ~Compilable() = default;

  // As Fitted::Compile. `stored` is what the estimator was wired from.
  virtual void Compile(const artifact::Artifact& stored) = 0;
};

}  // namespace furrow
