#include "execute/prediction/prediction.h"

#include "data_util/text/targets.h"
#include "getConfig/input_error.h"

namespace sentio {

Span require_target(std::string_view text, std::string_view target, std::optional<double> offset) {
  if (target.size() > kLongestTarget) throw InputError("a target is over the limit of {} bytes", kLongestTarget);
  const auto places = find_target(text, target, offset);
  if (places.empty()) {
    throw InputError(R"(the target "{:.60}" is not in its text; give it as it is written there)", target);
  }
  return places[0];
}

Value Value::from_logits(Logits logits, double temperature) {
  auto scores = softmax(logits, temperature);
  const int32_t label = best_label(scores);
  const float confidence = scores[label];
  return {label, confidence, std::move(scores), std::move(logits)};
}

}  // namespace sentio
