#include "engine/data/files/xml_archive.h"

#include <optional>

#include "engine/data/files/words.h"
#include "engine/data/status_macros.h"

namespace furrow::files {
namespace {

std::string_view WithoutPrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

absl::Status Damaged(std::string_view file) {
  return Refusal("%s is damaged or cut short, and cannot be read as xlsx.", file);
}

}  // namespace

absl::StatusOr<XmlArchive> XmlArchive::Open(const NamedBytes& file) {
  std::optional<ZipArchive> zip = ZipArchive::Open(file.bytes);
  if (!zip) return Damaged(file.name);
  return XmlArchive(file.name, *std::move(zip));
}

bool XmlArchive::Has(const std::string& path) const { return zip_.Find(path).has_value(); }

absl::StatusOr<pugi::xml_document> XmlArchive::Read(const std::string& path) {
  const std::optional<ZipArchive::Entry> entry = zip_.Find(path);
  if (!entry) return Damaged(file_);
  if (entry->size > bytes_left_) {
    return Refusal("%s unpacks to more than the limit of %d MiB. Save the sheet as CSV.", file_,
                   kMaxUnzippedBytes / kMebibyte);
  }
  bytes_left_ -= entry->size;
  std::string xml;
  xml.reserve(entry->size);
  RETURN_IF_ERROR(ReadToEnd(file_, zip_.Blocks(*entry, Damaged(file_)), xml));

  pugi::xml_document document;
  constexpr unsigned kOptions =
      pugi::parse_default | pugi::parse_embed_pcdata | pugi::parse_ws_pcdata_single;
  if (!document.load_buffer(xml.data(), xml.size(), kOptions)) return Damaged(file_);
  return document;
}

bool IsNamed(pugi::xml_node node, std::string_view name) {
  return WithoutPrefix(node.name()) == name;
}

pugi::xml_node Child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([name](pugi::xml_node child) { return IsNamed(child, name); });
}

std::vector<pugi::xml_node> Children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> children;
  for (const pugi::xml_node child : parent) {
    if (IsNamed(child, name)) children.push_back(child);
  }
  return children;
}

std::string_view Attribute(pugi::xml_node node, std::string_view name) {
  return node
      .find_attribute([name](pugi::xml_attribute one) { return WithoutPrefix(one.name()) == name; })
      .value();
}

}  // namespace furrow::files
