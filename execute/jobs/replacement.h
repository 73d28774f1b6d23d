#pragma once

#include "data_util/dataset/dataset.h"
#include "execute/prediction/model.h"
#include "execute/reports/report.h"
#include "execute/storage/seen_texts.h"

namespace sentio {

// Whether a newly trained model should take the place of the one in a folder, which may be serving someone.
class Replacement {
 public:
  explicit Replacement(const Path& folder);

  // The new labels in the old model's words, where they are the same but for spelling.
  Labels spell_as_before(const Labels& labels) const;

  // Why it should not; empty if it should, or if the folder has no sound model.
  std::string obstacle(const Model& fresh, const Report& report, const Dataset& data) const;

 private:
  std::string compare_scores(const Model& old, const Model& fresh, const Report& report, const Dataset& data) const;

  std::optional<Model> old_;
  Report old_report_ = Report::object();
  SeenTexts seen_;
};

}  // namespace sentio
