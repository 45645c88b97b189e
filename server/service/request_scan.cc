#include "server/service/request_scan.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/limits.h"

namespace furrow {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

struct Budget {
  std::string_view what;
  size_t limit;
  std::string_view parts = "calls";
  size_t used = 0;

  absl::Status Spend() {
    if (++used <= limit) return absl::OkStatus();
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
      const FieldDescriptor* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
      const WireFormatLite::WireType wire_type = WireFormatLite::GetTagWireType(tag);
      if (field != nullptr && field->name() == "texts") RETURN_IF_ERROR(texts_.Spend());
      if (field != nullptr && field->message_type() != nullptr &&
          wire_type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
        RETURN_IF_ERROR(ScanNested(*field));
      } else if (wire_type == WireFormatLite::WIRETYPE_START_GROUP ||
                 !WireFormatLite::SkipField(&stream_, tag)) {
        return Malformed();
      }
    }
    return absl::OkStatus();
  }

 private:
  static absl::Status Malformed() {
    return absl::InvalidArgumentError("the request is not a valid Protobuf message");
  }

  absl::Status ScanNested(const FieldDescriptor& field) {
    if (field.name() == "rows") RETURN_IF_ERROR(rows_.Spend());
    if (field.name() == "days") RETURN_IF_ERROR(days_.Spend());
    if (field.name() == "samples") RETURN_IF_ERROR(samples_.Spend());
    if (field.name() == "columns") RETURN_IF_ERROR(columns_.Spend());
    if (field.is_map()) RETURN_IF_ERROR(entries_.Spend());
    int length = 0;
    if (!stream_.ReadVarintSizeAsInt(&length)) return Malformed();
    const CodedInputStream::Limit outer = stream_.PushLimit(length);
    RETURN_IF_ERROR(Scan(*field.message_type()));
    stream_.PopLimit(outer);
    return absl::OkStatus();
  }

  CodedInputStream stream_;
  Budget rows_{"rows", kMaxRows};
  Budget days_{"days", kMaxDays};
  Budget samples_{"samples", kMaxChunkSamples, "chunks"};
  Budget columns_{"columns", kMaxColumns};
  Budget entries_{"extra values", kMaxExtraCells};
  Budget texts_{"text cells", kMaxTableTexts};
  // Bounds unknown and repeated fields. The largest valid request of each kind has fewer.
  Budget values_{"fields", 1250000};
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
