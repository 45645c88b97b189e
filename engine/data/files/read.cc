#include "engine/data/files/read.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "engine/data/files/blocks.h"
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

}  // namespace
}  // namespace files

absl::StatusOr<FileTable> ReadTables(std::span<const NamedBytes> files,
                                     const ReadOptions& options) {
  return files::Read(files, options);
}

absl::StatusOr<NamedBytes> LoadFile(const std::string& path) {
  NamedBytes file{files::NameOfPath(path)};
  std::error_code no_size;  // a pipe has none
  const uintmax_t size = path == "-" ? 0 : std::filesystem::file_size(path, no_size);
  if (!no_size && size > files::kMaxFileBytes) return files::FileTooLarge(path);
  file.bytes.reserve(no_size ? 0 : size);
  RETURN_IF_ERROR(files::ReadToEnd(file.name, files::BlocksOfFile(path), file.bytes));
  return file;
}

}  // namespace furrow
