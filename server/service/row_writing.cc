#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "engine/data/problem.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/v1/soil_properties.pb.h"
#include "server/service/row_codec.h"

namespace furrow {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status WriteCell(double value, const FieldDescriptor& field, Message* message) {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
    message->GetReflection()->SetDouble(message, &field, value);
    return absl::OkStatus();
  }
  if (value != std::trunc(value) || std::abs(value) > std::numeric_limits<int32_t>::max()) {
    return BadField(code::kMalformed, field.name(),
                    Format("is %g; expected a whole number.", value));
  }
  message->GetReflection()->SetInt32(message, &field, static_cast<int32_t>(value));
  return absl::OkStatus();
}

absl::Status WriteCell(const std::string& text, const FieldDescriptor& field, Message* message) {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    message->GetReflection()->SetString(message, &field, text);
    return absl::OkStatus();
  }
  for (const absl::string_view item :
       absl::StrSplit(text, absl::ByAnyChar(" ,;"), absl::SkipEmpty())) {
    int32_t number = 0;
    if (!absl::SimpleAtoi(item, &number)) {
      return BadField(code::kMalformed, field.name(),
                      Format("is %s; expected whole numbers, such as 5,10.", Quoted(text)));
    }
    message->GetReflection()->AddInt32(message, &field, number);
  }
  return absl::OkStatus();
}

absl::Status WriteCell(const Estimate& estimate, const FieldDescriptor& field, Message* message) {
  auto& out =
      static_cast<v1::Estimate&>(*message->GetReflection()->MutableMessage(message, &field));
  out.set_value(estimate.value);
  out.set_low(estimate.low);
  out.set_high(estimate.high);
  out.set_basis(std::string(BasisName(estimate.basis)));
  return absl::OkStatus();
}

absl::Status WriteCell(const Flags& flags, const FieldDescriptor& field, Message* message) {
  for (const Flag& flag : flags) {
    auto& out =
        static_cast<v1::FertilityFlag&>(*message->GetReflection()->AddMessage(message, &field));
    out.set_name(flag.name);
    out.set_basis(flag.measured ? "measured" : "estimated");
  }
  return absl::OkStatus();
}

// One entry of a request's map of Values, or of a result's map of Estimates.
absl::Status WriteExtra(const Column& column, size_t row, const FieldDescriptor& map,
                        Message* message) {
  Message* entry = message->GetReflection()->AddMessage(message, &map);
  entry->GetReflection()->SetString(entry, map.message_type()->map_key(), column.name);
  const FieldDescriptor& field = *map.message_type()->map_value();
  if (const auto* estimates = std::get_if<std::vector<Estimate>>(&column.cells))
    return WriteCell((*estimates)[row], field, entry);
  auto& value = static_cast<v1::Value&>(*entry->GetReflection()->MutableMessage(entry, &field));
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    value.set_number((*numbers)[row]);
  } else {
    value.set_text(column.TextAt(row));
  }
  return absl::OkStatus();
}

}  // namespace

RowWriter::RowWriter(const Table& table, const google::protobuf::Descriptor& type) {
  for (const Column& column : table.columns()) {
    if (const FieldDescriptor* field = type.FindFieldByName(column.name)) {
      fields_.emplace_back(&column, field);
    }
  }
}

absl::Status RowWriter::Write(size_t row, Message* message) const {
  for (const auto& bound : fields_) {
    const auto write = [&](const auto& cells) {
      return IsPresent(cells[row]) ? WriteCell(cells[row], *bound.second, message)
                                   : absl::OkStatus();
    };
    RETURN_IF_ERROR(std::visit(write, bound.first->cells));
  }
  return absl::OkStatus();
}

bool RowWriter::HasValues(size_t row) const {
  return std::ranges::any_of(fields_, [row](const auto& bound) { return bound.first->Has(row); });
}

RowsWriter::RowsWriter(const Rows& rows, const google::protobuf::Descriptor& type)
    : rows_(rows),
      fields_(rows.fields, type),
      extra_field_(type.FindFieldByName("extra")),
      days_field_(type.FindFieldByName("days")) {
  if (days_field_ != nullptr) days_.emplace(rows.days, *days_field_->message_type());
}

absl::Status RowsWriter::Write(size_t row, Message* message) const {
  RETURN_IF_ERROR(fields_.Write(row, message));
  for (const Column& column : rows_.extra.columns()) {
    if (extra_field_ != nullptr && column.Has(row))
      RETURN_IF_ERROR(WriteExtra(column, row, *extra_field_, message));
  }
  if (!days_) return absl::OkStatus();
  for (size_t day = rows_.day_starts[row]; day < rows_.day_starts[row + 1]; ++day) {
    RETURN_IF_ERROR(days_->Write(day, message->GetReflection()->AddMessage(message, days_field_)));
  }
  return absl::OkStatus();
}

}  // namespace furrow
