#include "engine/data/files/xml_archive.h"

#include "engine/data/files/words.h"

namespace furrow::files {
namespace {

std::string_view WithoutPrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

absl::Status Damaged(std::string_view file) {
  return Refusal("%s is damaged or cut short, and cannot be read as xlsx.", file);
}

}  // namespace

absl::StatusOr<XmlArchive> XmlArchive::Open(const NamedBytes& file) {
  zip_source_t* source = zip_source_buffer_create(file.bytes.data(), file.bytes.size(), 0, nullptr);
  zip_t* zip = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (zip != nullptr) return XmlArchive(file.name, zip);
  zip_source_free(source);
  return Damaged(file.name);
}

bool XmlArchive::Has(const std::string& path) const {
  return zip_name_locate(zip_.get(), path.c_str(), 0) >= 0;
}

absl::StatusOr<pugi::xml_document> XmlArchive::Read(const std::string& path) {
  zip_stat_t entry;
  if (zip_stat(zip_.get(), path.c_str(), 0, &entry) != 0) return Damaged(file_);
  if (entry.size > bytes_left_) {
    return Refusal("%s unpacks to more than the limit of %d MiB. Save the sheet as CSV.", file_,
                   kMaxUnzippedBytes / kMebibyte);
  }
  bytes_left_ -= entry.size;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(
      zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose);
  if (stream == nullptr) return Damaged(file_);
  // Reading on to the end checks the checksum, and that the stated size was true.
  std::string xml(entry.size, '\0');
  char beyond = 0;
  if (zip_fread(stream.get(), xml.data(), xml.size()) != std::ssize(xml) ||
      zip_fread(stream.get(), &beyond, 1) != 0) {
    return Damaged(file_);
  }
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
