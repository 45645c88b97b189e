#include "server/http/port/gzip.h"

#include <isa-l/igzip_lib.h>

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "engine/data/status_macros.h"

namespace furrow {
namespace {

template <typename Stream>
void SetInput(std::string_view bytes, Stream& stream) {
  stream.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
}

// Runs `step` with so much room at the end of `out`, and keeps what it wrote.
template <typename Stream>
int RunInto(std::string& out, size_t room, Stream& stream, int (*step)(Stream*)) {
  out.resize(out.size() + room);
  stream.next_out = reinterpret_cast<uint8_t*>(out.data() + out.size() - room);
  stream.avail_out = room;
  const int result = step(&stream);
  out.resize(out.size() - stream.avail_out);
  return result;
}

}  // namespace

bool AcceptsGzip(std::string_view header) {
  bool any = false;
  for (const absl::string_view entry :
       absl::StrSplit(absl::string_view(header.data(), header.size()), ',')) {
    const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(entry, ';');
    const absl::string_view coding = absl::StripAsciiWhitespace(parts.first);
    const bool wanted = parts.second.empty() || parts.second.find_first_of("123456789") != absl::string_view::npos;
    if (absl::EqualsIgnoreCase(coding, "gzip")) return wanted;
    if (coding == "*") any = wanted;
  }
  return any;
}

struct GzipWriter::State {
  isal_zstream stream;
  std::array<uint8_t, ISAL_DEF_LVL1_DEFAULT> tables;
};

GzipWriter::GzipWriter() : state_(std::make_unique_for_overwrite<State>()) {
  isal_zstream& stream = state_->stream;
  isal_deflate_init(&stream);
  stream.gzip_flag = IGZIP_GZIP;
  stream.level = 1;
  stream.level_buf = state_->tables.data();
  stream.level_buf_size = state_->tables.size();
}

GzipWriter::~GzipWriter() = default;

std::string GzipWriter::Add(std::string_view part, bool last) {
  constexpr size_t kLeastRoom = 4096;
  isal_zstream& stream = state_->stream;
  SetInput(part, stream);
  stream.end_of_stream = last ? 1 : 0;
  std::string out;
  // It fails only for settings that are not these.
  while (RunInto(out, part.size() / 2 + kLeastRoom, stream, isal_deflate) == COMP_OK &&
         (last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0)) {
  }
  return out;
}

absl::StatusOr<std::string> Gunzip(std::string_view bytes, size_t block_bytes,
                                   const std::function<absl::Status(size_t)>& may_grow) {
  const auto stream = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(stream.get());
  SetInput(bytes, *stream);
  std::string out;
  // Files that were joined with `cat` are several members.
  do {
    const size_t start = out.size();
    isal_inflate_reset(stream.get());
    stream->crc_flag = ISAL_GZIP;
    while (stream->block_state != ISAL_BLOCK_FINISH) {
      // Each empty member would otherwise clear a whole block.
      const size_t room = std::min(block_bytes, out.size() - start + 256);
      const bool sound = RunInto(out, room, *stream, isal_inflate) == ISAL_DECOMP_OK;
      if (!sound || (stream->block_state != ISAL_BLOCK_FINISH && stream->avail_out > 0)) {
        return absl::InvalidArgumentError(
            "Content-Encoding says gzip, and the body is not that, or is cut short or damaged");
      }
      RETURN_IF_ERROR(may_grow(out.size()));
    }
  } while (stream->avail_in > 0);
  return out;
}

}  // namespace furrow
