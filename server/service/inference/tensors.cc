#include "server/service/inference/tensors.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "engine/data/files/text/utf8.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/learn/simd/decimals.h"

namespace furrow {
namespace {

using TensorContents = inference::InferTensorContents;
using Texts = std::vector<std::string>;

template <typename Number>
std::vector<double> AsDoubles(std::vector<Number> elements) {
  if constexpr (std::is_same_v<Number, double>) {
    return elements;
  } else if constexpr (std::is_same_v<Number, float>) {
    std::vector<double> numbers(elements.size());
    simd::WidenToDecimals(elements, numbers);
    return numbers;
  } else {
    return {elements.begin(), elements.end()};
  }
}

template <typename Number>
absl::StatusOr<Cells> ToCells(const std::string& /*name*/, std::vector<Number> elements,
                              bool as_texts) {
  if (!as_texts) return AsDoubles(std::move(elements));
  Texts texts;
  texts.reserve(elements.size());
  if constexpr (std::is_integral_v<Number>) {
    // A double would round a long id.
    for (const Number element : elements) texts.push_back(std::to_string(element));
  } else {
    for (const double number : AsDoubles(std::move(elements)))
      texts.push_back(IsPresent(number) ? ExactNumber(number) : "");
  }
  return texts;
}

absl::StatusOr<Cells> ToCells(const std::string& name, Texts elements, bool as_texts) {
  std::vector<double> numbers(as_texts ? 0 : elements.size(), kAbsent);
  for (size_t i = 0; i < elements.size(); ++i) {
    const std::string& text = elements[i];
    if (!IsUtf8(text)) {
      return BadInput(name, Format("is not UTF-8 in element %d", i));
    }
    if (!as_texts && !text.empty() && !absl::SimpleAtod(text, &numbers[i])) {
      return BadInput(name, Format("has %s in element %d; expected a number", Quoted(text), i));
    }
  }
  return as_texts ? Cells(std::move(elements)) : Cells(std::move(numbers));
}

// False unless `raw` holds exactly `length` elements.
template <typename Number>
bool SplitRaw(std::string_view raw, size_t length, std::vector<Number>& numbers) {
  if (raw.size() % sizeof(Number) != 0 || raw.size() / sizeof(Number) != length) return false;
  numbers.resize(length);
  raw.copy(reinterpret_cast<char*>(numbers.data()), raw.size());
  return true;
}

bool SplitRaw(std::string_view raw, size_t length, Texts& texts) {
  texts.reserve(std::min(length, raw.size() / sizeof(uint32_t)));
  for (std::string_view text; texts.size() < length && TakeRaw(raw, &text);)
    texts.emplace_back(text);
  return texts.size() == length && raw.empty();
}

template <typename Element>
absl::StatusOr<Cells> ReadRaw(const InputTensor& tensor, size_t length, std::string_view raw,
                              bool as_texts) {
  if (std::vector<Element> elements; SplitRaw(raw, length, elements))
    return ToCells(tensor.name(), std::move(elements), as_texts);
  return BadInput(tensor.name(), Format("has %d bytes, which are not the %d elements of %s that "
                                        "its shape holds",
                                        raw.size(), length, tensor.datatype()));
}

template <typename Element>
using Repeated = std::conditional_t<std::is_same_v<Element, std::string>,
                                    google::protobuf::RepeatedPtrField<Element>,
                                    google::protobuf::RepeatedField<Element>>;

// `kElements` is the accessor of the field `kField`.
template <typename Element, int kField,
          const Repeated<Element>& (TensorContents::*kElements)() const>
absl::StatusOr<Cells> ReadTyped(const InputTensor& tensor, size_t length, bool as_texts) {
  const auto& reflection = *TensorContents::GetReflection();
  const auto* field = TensorContents::descriptor()->FindFieldByNumber(kField);
  std::vector<const google::protobuf::FieldDescriptor*> filled;
  reflection.ListFields(tensor.contents(), &filled);
  for (const auto* other : filled) {
    if (other == field) continue;
    return BadInput(tensor.name(), Format("has %s; %s goes in %s", other->name(), tensor.datatype(),
                                          field->name()));
  }
  const auto& typed = (tensor.contents().*kElements)();
  if (std::cmp_not_equal(typed.size(), length)) {
    return BadInput(tensor.name(),
                    Format("has %d elements, and its shape holds %d", typed.size(), length));
  }
  return ToCells(tensor.name(), std::vector(typed.begin(), typed.end()), as_texts);
}

constexpr auto kReadDoubles =
    ReadTyped<double, TensorContents::kFp64ContentsFieldNumber, &TensorContents::fp64_contents>;
constexpr auto kReadFloats =
    ReadTyped<float, TensorContents::kFp32ContentsFieldNumber, &TensorContents::fp32_contents>;
constexpr auto kReadTexts = ReadTyped<std::string, TensorContents::kBytesContentsFieldNumber,
                                      &TensorContents::bytes_contents>;
constexpr auto kReadBools =
    ReadTyped<bool, TensorContents::kBoolContentsFieldNumber, &TensorContents::bool_contents>;
constexpr auto kReadInts =
    ReadTyped<int32_t, TensorContents::kIntContentsFieldNumber, &TensorContents::int_contents>;
constexpr auto kReadLongs =
    ReadTyped<int64_t, TensorContents::kInt64ContentsFieldNumber, &TensorContents::int64_contents>;
constexpr auto kReadUnsigned =
    ReadTyped<uint32_t, TensorContents::kUintContentsFieldNumber, &TensorContents::uint_contents>;
constexpr auto kReadUnsignedLongs = ReadTyped<uint64_t, TensorContents::kUint64ContentsFieldNumber,
                                              &TensorContents::uint64_contents>;

struct Datatype {
  std::string_view name;
  decltype(&ReadRaw<double>) read_raw;
  decltype(kReadDoubles) read_typed;
};

// FP16 and BF16 are left out: three digits would move a latitude by kilometers.
constexpr Datatype kDatatypes[] = {
    {kNumbersType, ReadRaw<double>, kReadDoubles},
    {"FP32", ReadRaw<float>, kReadFloats},
    {kTextsType, ReadRaw<std::string>, kReadTexts},
    {"BOOL", ReadRaw<uint8_t>, kReadBools},
    {"INT8", ReadRaw<int8_t>, kReadInts},
    {"INT16", ReadRaw<int16_t>, kReadInts},
    {"INT32", ReadRaw<int32_t>, kReadInts},
    {"INT64", ReadRaw<int64_t>, kReadLongs},
    {"UINT8", ReadRaw<uint8_t>, kReadUnsigned},
    {"UINT16", ReadRaw<uint16_t>, kReadUnsigned},
    {"UINT32", ReadRaw<uint32_t>, kReadUnsigned},
    {"UINT64", ReadRaw<uint64_t>, kReadUnsignedLongs},
};

absl::StatusOr<const Datatype*> DatatypeOf(const InputTensor& tensor) {
  const Datatype* found = std::ranges::find(kDatatypes, tensor.datatype(), &Datatype::name);
  if (found != std::end(kDatatypes)) return found;
  std::vector<std::string_view> names;
  for (const Datatype& type : kDatatypes) names.push_back(type.name);
  return BadInput(tensor.name(), Format("has the datatype %s; expected one of %s",
                                        Quoted(tensor.datatype()), Listed(names)));
}

}  // namespace

absl::Status BadInput(std::string_view name, std::string_view complaint) {
  return absl::InvalidArgumentError(Format("input %s %s", Quoted(name), complaint));
}

absl::Status CheckDatatype(const InputTensor& tensor) { return DatatypeOf(tensor).status(); }

absl::StatusOr<size_t> LengthOf(const InputTensor& tensor) {
  constexpr int kMostSizes = 8;
  if (tensor.shape_size() > kMostSizes) {
    return BadInput(tensor.name(),
                    Format("has %d dimensions; expected [N] or [N,1]", tensor.shape_size()));
  }
  int64_t length = 1;
  for (const int64_t size : tensor.shape()) {
    if (size == 1) continue;
    if (size < 0 || length != 1) {
      return BadInput(tensor.name(),
                      Format("has the shape [%s]; expected [N] or [N,1] for a column of N rows",
                             absl::StrJoin(tensor.shape(), ",")));
    }
    length = size;
  }
  return length;
}

absl::StatusOr<Cells> ReadTensor(const InputTensor& tensor, const std::string* raw, bool as_texts) {
  ASSIGN_OR_RETURN(const Datatype* type, DatatypeOf(tensor));
  ASSIGN_OR_RETURN(const size_t length, LengthOf(tensor));
  if (raw == nullptr) return type->read_typed(tensor, length, as_texts);
  if (tensor.contents().ByteSizeLong() == 0) return type->read_raw(tensor, length, *raw, as_texts);
  return BadInput(tensor.name(), "has contents beside raw_input_contents; expected one of the two");
}

OutputTensor::OutputTensor(const std::string& name, bool texts, size_t length, bool raw,
                           inference::ModelInferResponse* response)
    : tensor_(response->add_outputs()), raw_(raw ? response->add_raw_output_contents() : nullptr) {
  tensor_->set_name(name);
  tensor_->set_datatype(texts ? kTextsType : kNumbersType);
  tensor_->add_shape(static_cast<int64_t>(length));
  if (raw) raw_->reserve(length * (texts ? sizeof(uint32_t) : sizeof(double)));
}

void OutputTensor::Add(std::span<const double> numbers) {
  if (raw_ != nullptr) {
    raw_->append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
  } else {
    tensor_->mutable_contents()->mutable_fp64_contents()->Add(numbers.begin(), numbers.end());
  }
}

void OutputTensor::Add(std::string_view text) {
  if (raw_ != nullptr) {
    AppendRawText(text, *raw_);
  } else {
    tensor_->mutable_contents()->add_bytes_contents(text.data(), text.size());
  }
}

size_t OutputTensor::Bytes() const {
  return tensor_->ByteSizeLong() + (raw_ == nullptr ? 0 : raw_->size());
}

void AppendRawText(std::string_view text, std::string& raw) {
  AppendRaw(static_cast<uint32_t>(text.size()), raw);
  raw += text;
}

bool TakeRaw(std::string_view& raw, std::string_view* text) {
  uint32_t size = 0;
  if (!TakeRaw(raw, &size) || size > raw.size()) return false;
  *text = raw.substr(0, size);
  raw.remove_prefix(size);
  return true;
}

}  // namespace furrow
