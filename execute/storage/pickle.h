#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sentio {

// A pickled value as plain data. A call is recorded, and never run.
struct Pickled {
  enum class Kind : uint8_t { kNumber, kText, kSequence, kGlobal, kCall, kStorage };

  Kind kind = Kind::kNumber;
  int64_t number = 0;
  std::string text = {};                   // or, of a global or a call, "module.name"
  std::vector<const Pickled*> items = {};  // a call's arguments, or a mapping's keys and values in turn

  // Throws if there is no such item.
  const Pickled& operator[](size_t index) const { return *items.at(index); }
};

// Reads the pickles that torch.save writes, one after another. Throws std::exception for anything else, and for any
// global that is not a part of a tensor.
class Unpickler {
 public:
  explicit Unpickler(std::string_view bytes) : rest_(bytes) {}

  // Valid while this lives.
  const Pickled& next();

  std::string_view take(uint64_t count);
  int64_t take_number(size_t width);

 private:
  void run(uint8_t opcode);
  Pickled& push(Pickled value);
  Pickled& top();
  Pickled* pop();
  std::vector<const Pickled*> pop_items(size_t count);
  std::vector<const Pickled*> pop_to_mark();
  void append(const std::vector<const Pickled*>& items);
  std::string take_global();

  std::string_view rest_;
  std::deque<Pickled> values_;
  std::vector<Pickled*> stack_;
  std::vector<size_t> marks_;
  std::map<int64_t, Pickled*> memo_;
};

}  // namespace sentio
