#pragma once

#include "app/web/http.h"
#include "app/web/served_model.h"
#include "data_util/table/table.h"

// What only the page asks for. Each takes a while, and so runs in the background. None keeps anything.
namespace sentio {

struct WorkbenchRequest {
  const Request& http;
  const ServedModel& served;
  const InputConfig& input;  // the server's own
};

// The model's name and labels, and any training in its folder.
Response show_status(const WorkbenchRequest& request);
Response show_report(const WorkbenchRequest& request);

// For {"text", "target", "offset"}: the scores, and the words that mattered.
Response analyse_review(const WorkbenchRequest& request);

// For the same and {"layer", "head"}: that head's weights, and the tokens that they are between.
Response show_attention(const WorkbenchRequest& request);

Response read_screenshot(const WorkbenchRequest& request);

// A cell travels to the page and back as its text, after one character for its kind and its layout.
std::string packed(const Cell& cell);

// The page holds a table between these three.
Response read_table(const WorkbenchRequest& request);   // from a file
Response score_rows(const WorkbenchRequest& request);   // some of its rows
Response write_table(const WorkbenchRequest& request);  // from a JSON array on each line, the first of names

}  // namespace sentio
