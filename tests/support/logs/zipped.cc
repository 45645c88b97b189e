#include "tests/support/logs/zipped.h"

#include <zip.h>

#include "engine/data/text.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

constexpr char kStyles[] = R"(<styleSheet><numFmts>
  <numFmt numFmtId="164" formatCode="[$-407]dd\.mm\.yyyy hh:mm"/>
  <numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts>
  <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="10"/><xf numFmtId="165"/>
  </cellXfs></styleSheet>)";

}  // namespace

std::string Zipped(const Entries& entries) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "book.zip";
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : entries) {
    zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
  }
  zip_close(zip);
  return Contents(path);
}

std::string Workbook(const std::vector<std::string>& sheets, std::string_view properties) {
  Entries entries = {{"xl/styles.xml", kStyles},
                     {"xl/strings.xml",
                      "<sst><si><t>id</t></si><si><r><t>a</t></r><r><t> "
                      "</t></r><r><t>&amp; b</t></r></si></sst>"}};
  std::string links = R"(<Relationship Type="/styles" Target="styles.xml"/>
                         <Relationship Type="/sharedStrings" Target="/xl/strings.xml"/>)";
  std::string list;
  for (size_t i = 0; i < sheets.size(); ++i) {
    entries[Format("xl/%d.xml", i)] =
        Format("<x:worksheet><x:sheetData>%s</x:sheetData></x:worksheet>", sheets[i]);
    links += Format(R"(<Relationship Id="r%d" Type="/worksheet" Target="%d.xml"/>)", i, i);
    list += Format(R"(<sheet name="S%d" r:id="r%d"/>)", i, i);
  }
  entries["xl/_rels/workbook.xml.rels"] = Format("<Relationships>%s</Relationships>", links);
  entries["xl/workbook.xml"] =
      Format("<workbook><workbookPr %s/><sheets>%s</sheets></workbook>", properties, list);
  return Zipped(entries);
}

}  // namespace furrow
