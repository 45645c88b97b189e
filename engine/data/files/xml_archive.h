#pragma once

#include <cstddef>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/read.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/zip_archive.h"

namespace furrow::files {

// A zip archive of XML documents, which unpacks no more than kMaxUnzippedBytes in all.
class XmlArchive {
 public:
  // The file must outlive the archive.
  static absl::StatusOr<XmlArchive> Open(const NamedBytes& file);

  bool Has(const std::string& path) const;
  absl::StatusOr<pugi::xml_document> Read(const std::string& path);

 private:
  XmlArchive(std::string_view file, ZipArchive zip) : file_(file), zip_(std::move(zip)) {}

  std::string_view file_;
  ZipArchive zip_;
  size_t bytes_left_ = kMaxUnzippedBytes;
};

// These ignore namespace prefixes, which some programs write (<x:row>) and most do not.
bool IsNamed(pugi::xml_node node, std::string_view name);
pugi::xml_node Child(pugi::xml_node parent, std::string_view name);
std::vector<pugi::xml_node> Children(pugi::xml_node parent, std::string_view name);
std::string_view Attribute(pugi::xml_node node, std::string_view name);

}  // namespace furrow::files
