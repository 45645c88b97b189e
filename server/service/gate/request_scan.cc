#include "server/service/gate/request_scan.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/v1/columns.pb.h"
#include "server/service/inference/tensors.h"
#include "server/service/messages/limits.h"
#include "server/service/messages/wire_reader.h"

namespace furrow {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

struct CountsLeft {
  std::string_view what;
  size_t limit;
  std::string_view parts = "calls";
  size_t used = 0;

  absl::Status Spend(size_t count = 1) {
    used += count;
    if (used <= limit) return absl::OkStatus();
    return absl::InvalidArgumentError(
        Format("the request has over %d %s; split it into several %s", limit, what, parts));
  }
};

class Scanner {
 public:
  explicit Scanner(std::string_view bytes)
      : stream_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())) {}

  // No request type contains itself, so the recursion is as shallow as the API.
  absl::Status Scan(const Descriptor& type) {
    while (const uint32_t tag = stream_.ReadTag()) {
      RETURN_IF_ERROR(values_.Spend());
      const FieldDescriptor* field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
      const auto wire_type = static_cast<wire::Type>(tag & 7);
      const bool delimited = field != nullptr && wire_type == wire::Type::kDelimited;
      if (delimited && field->is_repeated()) RETURN_IF_ERROR(Count(*field));
      if (delimited && field->message_type() != nullptr) {
        RETURN_IF_ERROR(ScanNested(*field));
      } else if (delimited && IsOfVarints(*field)) {
        RETURN_IF_ERROR(ScanVarints());
      } else if (!Skip(wire_type)) {
        return Malformed();
      }
    }
    return absl::OkStatus();
  }

 private:
  static absl::Status Malformed() {
    return absl::InvalidArgumentError("the request is not a valid Protobuf message");
  }

  static bool IsOfVarints(const FieldDescriptor& field) {
    return field.is_packable() && field.type() != FieldDescriptor::TYPE_DOUBLE &&
           field.type() != FieldDescriptor::TYPE_FLOAT &&
           field.type() != FieldDescriptor::TYPE_FIXED32;
  }

  // False also for a group, which no message of the API has.
  bool Skip(wire::Type type) {
    uint64_t value = 0;
    int length = 0;
    switch (type) {
      case wire::Type::kVarint:
        return stream_.ReadVarint64(&value);
      case wire::Type::kFixed64:
        return stream_.Skip(8);
      case wire::Type::kFixed32:
        return stream_.Skip(4);
      case wire::Type::kDelimited:
        return stream_.ReadVarintSizeAsInt(&length) && stream_.Skip(length);
    }
    return false;
  }

  absl::Status Count(const FieldDescriptor& field) {
    const std::string_view name = field.name();
    if (name == "rows") return rows_.Spend();
    if (name == "days") return days_.Spend();
    if (name == "samples") return samples_.Spend();
    if (name == "machines") return machines_.Spend();
    if (name == "columns" || name == "inputs" ||
        field.message_type() == v1::PackedColumn::descriptor())
      return columns_.Spend();
    if (name == "texts" || name == "bytes_contents") return texts_.Spend();
    if (name == "raw_input_contents") return raws_.Spend();
    if (name == "outputs") return outputs_.Spend();
    if (name == "parameters") return parameters_.Spend();
    return field.is_map() ? entries_.Spend() : absl::OkStatus();
  }

  // Packed, each may take one byte to send and eight to hold. Its last byte lacks the high bit.
  absl::Status ScanVarints() {
    int length = 0;
    std::string bytes;
    if (!stream_.ReadVarintSizeAsInt(&length) || !stream_.ReadString(&bytes, length))
      return Malformed();
    return varints_.Spend(std::ranges::count_if(bytes, [](uint8_t byte) { return byte < 0x80; }));
  }

  absl::Status ScanNested(const FieldDescriptor& field) {
    int length = 0;
    if (!stream_.ReadVarintSizeAsInt(&length)) return Malformed();
    const CodedInputStream::Limit outer = stream_.PushLimit(length);
    RETURN_IF_ERROR(Scan(*field.message_type()));
    stream_.PopLimit(outer);
    return absl::OkStatus();
  }

  CodedInputStream stream_;
  CountsLeft rows_{"rows", kMaxRows};
  CountsLeft days_{"days", kMaxDays};
  CountsLeft samples_{"samples", kMaxChunkSamples, "chunks or batches"};
  CountsLeft machines_{"machines", kMaxMachinesInCall};
  CountsLeft columns_{"columns", kMaxColumns};
  CountsLeft entries_{"extra values", kMaxExtraCells};
  CountsLeft texts_{"text cells", kMaxTableTexts};
  CountsLeft raws_{"raw tensors", kMaxColumns};
  CountsLeft outputs_{"outputs", kMaxColumns};
  CountsLeft parameters_{"parameters", 4 * kMaxColumns};
  // With room for the tensors' shapes.
  CountsLeft varints_{"whole numbers", kMaxTensorElements + 8 * kMaxColumns};
  // Bounds unknown and repeated fields. The largest valid request of each kind has fewer.
  CountsLeft values_{"fields", 1250000};
};

}  // namespace

absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message* request) {
  if (bytes.size() > kMaxRequestBytes) {
    return absl::ResourceExhaustedError(
        Format("the request is over %d MiB", kMaxRequestBytes >> 20));
  }
  if (bytes.size() > kSmallRequestBytes)
    RETURN_IF_ERROR(Scanner(bytes).Scan(*request->GetDescriptor()));
  if (request->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return absl::OkStatus();
  return absl::InvalidArgumentError(Format(
      "the request is not a valid %s, or holds text that is not UTF-8", request->GetTypeName()));
}

}  // namespace furrow
