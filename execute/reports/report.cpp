#include "execute/reports/report.h"

#include "execute/reports/report_page.h"
#include "execute/runtime/json_text.h"
#include "execute/storage/model_folder.h"

namespace sentio {

Report read_stored_report(const Path& folder) try {
  const Report report = read_json(model_file(folder, "report.json"));
  return report.is_object() ? report : Report::object();
} catch (const std::exception&) {
  return Report::object();
}

void write_report(const Report& report, const Path& folder) {
  write_file(folder / "report.json", to_text(report, 2) + "\n");
  write_file(folder / "report.html", report_page(report));
}

}  // namespace sentio
