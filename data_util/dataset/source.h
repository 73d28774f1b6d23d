#pragma once

#include <functional>
#include <memory>

#include "data_util/dataset/labelled_rows.h"
#include "getConfig/config.h"

namespace sentio {

// Labelled reviews: a table, a file of one label's reviews, or rows in memory.
struct Source {
  Path path;                                   // for rows in memory, only what messages call them
  std::string label = {};                      // if set, the file has a review on each line, all with this label
  std::shared_ptr<const OwnedRows> rows = {};  // if set, in place of a file; numbered from 1, and taken as they are

  uint64_t content_hash() const;
};

// What a dataset is built from.
struct Sources {
  std::vector<Source> train;
  std::vector<Source> valid = {};
  std::vector<Source> test = {};

  std::vector<Source> all() const;  // in that order
};

Sources sources_of(const FilesConfig& files);

// Returns false if it finds no text in the row.
using RowConsumer = std::function<bool(const LabelledRow&)>;

// Passes on each row that has a label. Logs how many rows were used, and why the others were not. Throws InputError.
SourceColumns read_labelled_rows(const Source& source, const InputConfig& config, TargetNeeds targets,
                                 const RowConsumer& consume);

}  // namespace sentio
