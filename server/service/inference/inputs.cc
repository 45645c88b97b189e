#include "server/service/inference/inputs.h"

#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/service/inference/signature.h"
#include "server/service/inference/tensors.h"
#include "server/service/messages/limits.h"
#include "server/service/predict/prediction.h"

namespace furrow {
namespace {

using InferRequest = inference::ModelInferRequest;

absl::Status CheckAtMost(size_t count, size_t most, std::string_view what) {
  if (count <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("the request has %d %s, and this model takes %d; split it into several calls", count,
             what, most));
}

// For each tensor, whether its column is of texts.
absl::StatusOr<std::vector<bool>> MatchInputs(const Model& model, const InferRequest& request) {
  const std::vector<InputColumn> known = InputsOf(model);
  // Null once it is taken.
  absl::flat_hash_map<std::string_view, const InputColumn*> unused(known.size());
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const InputColumn& input : known) unused[names.emplace_back(input.name)] = &input;
  std::vector<bool> texts;
  for (const InputTensor& tensor : request.inputs()) {
    const auto found = unused.find(tensor.name());
    if (found == unused.end()) return NoSuchTensor("input", tensor.name(), names);
    if (found->second == nullptr) return BadInput(tensor.name(), "is given twice");
    texts.push_back(std::exchange(found->second, nullptr)->texts);
  }
  return texts;
}

bool IsDepths(const Model& model, const InputTensor& tensor) {
  return model.task().inputs.series() && tensor.name() == quantity::kDepths.name;
}

// Depths as numbers are one list for all sites, whatever its length.
bool IsList(const Model& model, const InputTensor& tensor) {
  return IsDepths(model, tensor) && tensor.datatype() != kTextsType;
}

// A tensor of one element gives it to every line.
absl::StatusOr<size_t> CountLines(const Model& model, const InferRequest& request) {
  const Task& task = model.task();
  const size_t most = task.inputs.series() ? kMaxDays : MostRows(model);
  size_t lines = 1;
  std::string_view longest;
  for (const InputTensor& tensor : request.inputs()) {
    ASSIGN_OR_RETURN(const size_t length, LengthOf(tensor));
    RETURN_IF_ERROR(CheckAtMost(length, most, task.inputs.series() ? "days" : "rows"));
    if (length == 1 || IsList(model, tensor)) continue;
    if (lines != 1 && length != lines) {
      return BadInput(tensor.name(),
                      Format("has %d elements and %s has %d; expected as many, or 1 for all",
                             length, Quoted(longest), lines));
    }
    lines = length;
    longest = tensor.name();
  }
  if (lines == 0) return BadInput(longest, "is empty; expected at least one row");
  return lines;
}

absl::Status CheckCells(const Model& model, const InferRequest& request,
                        const std::vector<bool>& texts, size_t lines) {
  const Task& task = model.task();
  RETURN_IF_ERROR(CheckAtMost(lines * texts.size(), kMaxTensorElements, "cells"));
  RETURN_IF_ERROR(
      CheckAtMost(lines * std::ranges::count(texts, true), kMaxTableTexts, "text cells"));
  if (task.row_kind == RowKind::kPlain) return absl::OkStatus();
  const size_t further = std::ranges::count_if(request.inputs(), [&](const InputTensor& tensor) {
    return task.inputs.Find(tensor.name()) == nullptr;
  });
  return CheckAtMost(lines * further, kMaxExtraCells, "cells of further inputs");
}

// To the task's own form, such as "5 10".
void RespellDepths(bool is_list, std::vector<std::string>& depths) {
  if (is_list) depths = {absl::StrJoin(std::set(depths.begin(), depths.end()), " ")};
  for (std::string& text : depths) absl::StrReplaceAll({{",", " "}}, &text);
}

// A series' columns all go to `extra`, as its days have yet to be told apart by site.
absl::StatusOr<Rows> ReadLines(const Model& model, const InferRequest& request,
                               const std::vector<bool>& texts, size_t lines) {
  const Schema& schema = model.task().inputs;
  Rows rows(lines);
  size_t copied_bytes = 0;
  for (int i = 0; i < request.inputs_size(); ++i) {
    const InputTensor& tensor = request.inputs(i);
    const bool raw = request.raw_input_contents_size() > 0;
    ASSIGN_OR_RETURN(Cells cells,
                     ReadTensor(tensor, raw ? &request.raw_input_contents(i) : nullptr, texts[i]));
    if (auto* own = std::get_if<std::vector<std::string>>(&cells)) {
      if (IsDepths(model, tensor)) RespellDepths(IsList(model, tensor), *own);
      copied_bytes += own->front().size() * (lines - own->size());
      RETURN_IF_ERROR(CheckAtMost(copied_bytes, kMaxRequestBytes, "bytes of text, over all rows"));
    }
    std::visit([lines]<typename T>(std::vector<T>& all) { all.resize(lines, T(all.front())); },
               cells);
    const bool field = !schema.series() && schema.Find(tensor.name()) != nullptr;
    (field ? rows.fields : rows.extra).Put({tensor.name(), std::move(cells)});
  }
  return rows;
}

}  // namespace

absl::StatusOr<InputRows> ReadInputs(const Model& model, const InferRequest& request, Call& call) {
  if (request.inputs().empty()) {
    return absl::InvalidArgumentError("inputs is empty; expected a tensor for each column");
  }
  if (const int raws = request.raw_input_contents_size();
      raws > 0 && raws != request.inputs_size()) {
    return absl::InvalidArgumentError(
        Format("raw_input_contents has %d entries; expected one for each of the %d inputs", raws,
               request.inputs_size()));
  }
  ASSIGN_OR_RETURN(const std::vector<bool> texts, MatchInputs(model, request));
  ASSIGN_OR_RETURN(const size_t lines, CountLines(model, request));
  RETURN_IF_ERROR(CheckCells(model, request, texts, lines));
  // A request of a few bytes may stand for a large table.
  RETURN_IF_ERROR(AwaitCoreFor(lines, call));
  ASSIGN_OR_RETURN(Rows flat, ReadLines(model, request, texts, lines));
  const Schema& schema = model.task().inputs;
  if (!schema.series()) return InputRows{std::move(flat)};
  InputRows read{Rows(), LinesOfRows(flat.extra, schema)};
  RETURN_IF_ERROR(CheckAtMost(read.lines_of_sites.size(), MostRows(model), "sites"));
  ASSIGN_OR_RETURN(read.rows, GatherRows(flat.extra, schema, read.lines_of_sites));
  return read;
}

}  // namespace furrow
