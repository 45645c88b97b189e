#pragma once

#include <ostream>
#include <string>

#include "clients/cli/io/spool.h"
#include "clients/cli/remote/exchange.h"
#include "clients/cli/reports/answers.h"

namespace furrow {

// The output of one `furrow predict`, whose answers come some rows at a time. Nothing is printed
// before Finish.
class AnswerOutput {
 public:
  // The model must outlive it.
  AnswerOutput(const Question& question, const v1::Model& model, OutputFormat format,
               UnitSystem units, bool allow_partial)
      : question_(question),
        model_(model),
        format_(format),
        units_(units),
        allow_partial_(allow_partial),
        problems_(units) {}

  absl::Status Add(Answered answered, const RowPlaces& places);

  // Prints the answers, and tells their problems. Without `allow_partial` a bad row fails it
  // instead.
  absl::Status Finish(std::ostream& out);

 private:
  absl::Status AddJson(Answered& answered);
  void AddToTableJson(Results& results);
  absl::Status AddText(const Answers& answers);

  Question question_;
  const v1::Model& model_;
  OutputFormat format_;
  UnitSystem units_;
  bool allow_partial_;
  size_t rows_ = 0;
  CsvWriter csv_{kAnswerDigits};
  Spool spool_;
  ProblemTally problems_;
  v1::PredictTableResponse table_json_;  // which is by columns, and so cannot be printed in parts
};

}  // namespace furrow
