#pragma once

#include <bit>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/data/table.h"
#include "inference/inference.pb.h"

namespace furrow {

// One tensor's elements, typed or raw, to and from a column's cells.

using InputTensor = inference::ModelInferRequest::InferInputTensor;

// Over all of a call's inputs: about the numbers that fill the largest PredictTable request.
inline constexpr size_t kMaxTensorElements = 1000000;

inline constexpr char kNumbersType[] = "FP64";
inline constexpr char kTextsType[] = "BYTES";

// INVALID_ARGUMENT that reads "input NAME COMPLAINT".
absl::Status BadInput(std::string_view name, std::string_view complaint);

absl::Status CheckDatatype(const InputTensor& tensor);

// The elements that the shape holds. It must be a column's: all its sizes but one are 1.
absl::StatusOr<size_t> LengthOf(const InputTensor& tensor);

// As texts or as numbers, whatever the datatype. `raw` is null for typed contents. NaN and empty
// text are absent.
absl::StatusOr<Cells> ReadTensor(const InputTensor& tensor, const std::string* raw, bool as_texts);

// A reply's next output, to which the caller adds `length` numbers or texts.
class OutputTensor {
 public:
  OutputTensor(const std::string& name, bool texts, size_t length, bool raw,
               inference::ModelInferResponse* response);

  void Add(std::span<const double> numbers);
  void Add(std::string_view text);

  // About what it takes of the reply.
  size_t Bytes() const;

 private:
  inference::ModelInferResponse::InferOutputTensor* tensor_;
  std::string* raw_;  // null for typed contents
};

static_assert(std::endian::native == std::endian::little, "raw contents are copied as they are");

template <typename Number>
void AppendRaw(Number number, std::string& raw) {
  raw.append(reinterpret_cast<const char*>(&number), sizeof(number));
}

void AppendRawText(std::string_view text, std::string& raw);

// Takes one element off the front. False if `raw` ends before it does.
template <typename Number>
bool TakeRaw(std::string_view& raw, Number* number) {
  if (raw.size() < sizeof(Number)) return false;
  raw.copy(reinterpret_cast<char*>(number), sizeof(Number));
  raw.remove_prefix(sizeof(Number));
  return true;
}

bool TakeRaw(std::string_view& raw, std::string_view* text);

}  // namespace furrow
