#include "execute/reports/report_page.h"

#include <nlohmann/json.hpp>

#include "execute/runtime/embedded.h"
#include "execute/runtime/json_text.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

// The scripts stand in one module, so they need not import each other.
std::string without_imports(std::string_view script) {
  std::string kept;
  for (const auto line : split(script, '\n')) {
    if (!line.starts_with("import ")) kept += std::string(line) + '\n';
  }
  return kept;
}

}  // namespace

std::string report_page(const nlohmann::json& report) {
  std::string data = to_text(report);
  replace_all(data, "<", "\\u003c");  // so that no label can close the script element
  std::string page(web_template("report.html"));
  for (const std::string name : {"base.css", "report.css"}) replace_all(page, "/* " + name + " */", web_template(name));
  for (const std::string name : {"dom.js", "charts.js", "report.js"}) {
    replace_all(page, "/* " + name + " */", without_imports(web_template(name)));
  }
  replace_all(page, "/* report.json */", data);
  return page;
}

}  // namespace sentio
