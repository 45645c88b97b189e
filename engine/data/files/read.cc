#include "engine/data/files/read.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "engine/data/files/columns.h"
#include "engine/data/files/mapping.h"
#include "engine/data/files/part.h"
#include "engine/data/files/series.h"
#include "engine/data/files/sheet.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/words.h"
#include "engine/data/status_macros.h"

namespace furrow {
namespace files {
namespace {

// The parts that have rows.
absl::StatusOr<std::vector<Part>> ReadParts(const ReadOptions& options, Mapping& mapping,
                                            const Context& context) {
  std::vector<Part> parts;
  size_t cells = 0;
  for (uint32_t index = 0; index < context.files.size(); ++index) {
    ASSIGN_OR_RETURN(const Sheet sheet, OpenSheet(context.files[index], mapping.known(),
                                                  options.sheet, context.notes));
    ASSIGN_OR_RETURN(const std::vector<Binding> bindings, mapping.Bind(sheet));
    if (sheet.rows.empty()) {
      context.notes.push_back(Format("%s has no rows below its header.", sheet.file));
      continue;
    }
    cells += sheet.rows.size() * bindings.size();
    if (cells > kMaxCells) {
      return Refusal("%s brings the input past the limit of %d cells.", sheet.file, kMaxCells);
    }
    ASSIGN_OR_RETURN(parts.emplace_back(),
                     ReadColumns(sheet, bindings, index, options, context.notes));
  }
  RETURN_IF_ERROR(mapping.CheckAllUsed());
  if (parts.empty()) {
    return Refusal("%s has no rows below its header.", context.files.front().name);
  }
  return parts;
}

// Makes columns of the values in the files' preambles, where nothing else gives them.
void AddConstants(std::vector<Part>& parts, const ReadOptions& options, const Mapping& mapping,
                  const Context& context) {
  std::vector<std::pair<Part*, Constant>> wanted;
  for (Part& part : parts) {
    // In a series, any file can give a column to the others' rows.
    const std::span<const Part> givers = options.series ? parts : std::span(&part, 1);
    for (const Constant& constant : part.constants) {
      const auto gives = [&](const Part& giver) { return giver.table.Find(constant.name); };
      if (FindQuantity(options.vocabulary, constant.name) != nullptr &&
          !mapping.IsSet(constant.name) && std::ranges::none_of(givers, gives)) {
        wanted.emplace_back(&part, constant);
      }
    }
  }
  for (const auto& [part, constant] : wanted) {
    std::ranges::fill(part->table.Edit<double>(constant.name), constant.value);
    context.notes.push_back(Format("%s: took %s %s from the lines above the header.",
                                   context.files[part->origins.front().file].name, constant.name,
                                   ExactNumber(constant.value)));
  }
}

// A thousand files of one kind draw the same note a thousand times.
void Shorten(Notes& notes) {
  constexpr size_t kMaxNotes = 20;
  if (notes.size() <= kMaxNotes) return;
  // The last ones, about rolling up and joining, matter most.
  const size_t dropped = notes.size() - kMaxNotes;
  const auto middle = notes.begin() + kMaxNotes / 2;
  notes.erase(middle, middle + dropped);
  notes.push_back(Format("%d more notes are not shown.", dropped));
}

absl::StatusOr<FileTable> Read(std::span<const NamedBytes> files, const ReadOptions& options) {
  if (files.empty()) return Refusal("No file was given.");
  Notes notes;
  const Context context{files, options.vocabulary, notes, options.whole_days_only};
  ASSIGN_OR_RETURN(Mapping mapping, Mapping::Parse(options));
  ASSIGN_OR_RETURN(std::vector<Part> parts, ReadParts(options, mapping, context));
  AddConstants(parts, options, mapping, context);
  ASSIGN_OR_RETURN(
      Part all, options.series ? JoinSeries(std::move(parts), context) : Stack(std::move(parts)));
  for (const Setting& setting : mapping.settings()) {
    RETURN_IF_ERROR(CheckTableSize(all.table.size(), all.table.columns().size() + 1));
    ASSIGN_OR_RETURN(Column column, ReadSetting(setting, all.table.size(), options, notes));
    all.table.Put(std::move(column));
  }
  Shorten(notes);
  return FileTable{std::move(all.table), std::move(all.origins), std::move(notes)};
}

absl::Status CannotRead(std::string_view name) {
  const int error = errno;
  return {error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
          Format("Cannot read %s: %s.", name, std::generic_category().message(error))};
}

absl::StatusOr<NamedBytes> ReadToEnd(std::FILE* stream, std::string name, size_t expected_size) {
  NamedBytes file{std::move(name)};
  file.bytes.reserve(expected_size);
  std::array<char, 65536> buffer{};
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), stream)) {
    if (file.bytes.size() + count > kMaxFileBytes) return FileTooLarge(file.name);
    file.bytes.append(buffer.data(), count);
  }
  if (std::ferror(stream) != 0) return CannotRead(file.name);
  return file;
}

}  // namespace
}  // namespace files

absl::StatusOr<FileTable> ReadTables(std::span<const NamedBytes> files,
                                     const ReadOptions& options) {
  return files::Read(files, options);
}

absl::StatusOr<NamedBytes> LoadFile(const std::string& path) {
  if (path == "-") return files::ReadToEnd(stdin, "standard input", 0);
  std::error_code no_size;  // a pipe has none
  const uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > files::kMaxFileBytes) return files::FileTooLarge(path);
  std::FILE* stream = std::fopen(path.c_str(), "rb");
  if (stream == nullptr) return files::CannotRead(path);
  const absl::Cleanup close = [stream] { std::fclose(stream); };
  return files::ReadToEnd(stream, path, no_size ? 0 : size);
}

}  // namespace furrow
