#pragma once

#include "execute/runtime/json_text.h"
#include "execute/runtime/process_group.h"

namespace sentio {

// Rank 0's value, on every rank. It travels as JSON.
template <typename Value>
Value broadcast_value(ProcessGroup& group, Value own) {
  if (group.size == 1) return own;
  const auto messages = group.all_gather(group.is_rank_zero() ? to_text(nlohmann::json(own)) : "");
  if (group.is_rank_zero()) return own;
  return nlohmann::json::parse(messages.front()).get<Value>();
}

}  // namespace sentio
