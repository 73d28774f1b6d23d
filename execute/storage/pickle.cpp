#include "execute/storage/pickle.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace sentio {
namespace {

using enum Pickled::Kind;

// Far more than any encoder's tensors need, and few enough to fit in memory.
constexpr size_t kMaxValues = 1'000'000;

// Named as in Python's pickle module.
// clang-format off
enum Opcode : uint8_t {
  kProto = 0x80, kStop = '.', kMark = '(', kGlobalName = 'c', kReduce = 'R', kBuild = 'b', kBinPersId = 'Q',
  kNone = 'N', kNewTrue = 0x88, kNewFalse = 0x89, kBinInt = 'J', kBinInt1 = 'K', kBinInt2 = 'M', kLong1 = 0x8A,
  kBinUnicode = 'X', kBinString = 'T', kShortBinString = 'U', kEmptyTuple = ')', kEmptyList = ']', kEmptyDict = '}',
  kTuple = 't', kTuple1 = 0x85, kTuple2 = 0x86, kTuple3 = 0x87, kAppend = 'a', kAppends = 'e', kSetItem = 's',
  kSetItems = 'u', kBinPut = 'q', kLongBinPut = 'r', kBinGet = 'h', kLongBinGet = 'j',
};
// clang-format on

}  // namespace

const Pickled& Unpickler::next() {
  for (;;) {
    const auto opcode = static_cast<uint8_t>(take_number(1));
    if (opcode == kStop) return *pop();
    run(opcode);
    if (values_.size() + stack_.size() + marks_.size() > kMaxValues)
      throw std::runtime_error("it holds too many values");
  }
}

void Unpickler::run(uint8_t opcode) {
  switch (opcode) {
      // clang-format off
    case kProto: take(1); break;
    case kMark: marks_.push_back(stack_.size()); break;
    case kNone: case kNewFalse: push({}); break;
    case kNewTrue: push({kNumber, 1}); break;
    case kBinInt1: push({kNumber, take_number(1)}); break;
    case kBinInt2: push({kNumber, take_number(2)}); break;
    case kBinInt: push({kNumber, static_cast<int32_t>(take_number(4))}); break;
    case kLong1: push({kNumber, take_number(take_number(1))}); break;
    case kShortBinString: push({kText, 0, std::string(take(take_number(1)))}); break;
    case kBinUnicode: case kBinString: push({kText, 0, std::string(take(take_number(4)))}); break;
    case kEmptyTuple: case kEmptyList: case kEmptyDict: push({kSequence}); break;
    case kTuple1: case kTuple2: case kTuple3: push({kSequence, 0, "", pop_items(opcode - kTuple1 + 1)}); break;
    case kTuple: push({kSequence, 0, "", pop_to_mark()}); break;
    case kAppend: append(pop_items(1)); break;
    case kSetItem: append(pop_items(2)); break;
    case kAppends: case kSetItems: append(pop_to_mark()); break;
    case kBinPut: memo_[take_number(1)] = &top(); break;
    case kLongBinPut: memo_[take_number(4)] = &top(); break;
    case kBinGet: stack_.push_back(memo_.at(take_number(1))); break;
    case kLongBinGet: stack_.push_back(memo_.at(take_number(4))); break;
    case kGlobalName: push({kGlobal, 0, take_global()}); break;
    case kBinPersId: push({kStorage, 0, "", {pop()}}); break;
    case kBuild: pop(); break;  // an object's attributes, which a state dict does not need
    // clang-format on
    case kReduce: {
      const auto call = pop_items(2);
      if (call[0]->kind != kGlobal || call[1]->items.size() > 8) throw std::runtime_error("it makes an unknown call");
      push({kCall, 0, call[0]->text, call[1]->items});
      break;
    }
    default:
      throw std::runtime_error(fmt::format("it uses the pickle opcode {:#x}", opcode));
  }
}

std::string_view Unpickler::take(uint64_t count) {
  if (count > rest_.size()) throw std::runtime_error("it is cut short");
  const auto bytes = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return bytes;
}

// Little-endian. A number wider than 8 bytes is truncated to its low bytes.
int64_t Unpickler::take_number(size_t width) {
  int64_t number = 0;
  take(width).copy(reinterpret_cast<char*>(&number), sizeof(number));
  return number;
}

std::string Unpickler::take_global() {
  const auto line = [&] {
    const auto text = take(std::min<size_t>(rest_.find('\n'), 100));
    take(1);
    return text;
  };
  const auto module = line();
  auto name = fmt::format("{}.{}", module, line());
  const bool is_storage = module == "torch" && name.ends_with("Storage");
  if (is_storage || name == "collections.OrderedDict" || name == "torch._utils._rebuild_tensor_v2" ||
      name == "torch._utils._rebuild_parameter") {
    return name;
  }
  throw std::runtime_error(fmt::format("it refers to {}, which is no part of a tensor", name));
}

Pickled& Unpickler::push(Pickled value) {
  Pickled& stored = values_.emplace_back(std::move(value));
  stack_.push_back(&stored);
  return stored;
}

Pickled& Unpickler::top() {
  return *stack_.at(stack_.size() - 1);
}

Pickled* Unpickler::pop() {
  Pickled* const value = &top();
  stack_.pop_back();
  return value;
}

std::vector<const Pickled*> Unpickler::pop_items(size_t count) {
  if (count > stack_.size()) throw std::runtime_error("its stack runs out");
  std::vector<const Pickled*> items(stack_.end() - count, stack_.end());
  stack_.resize(stack_.size() - count);
  return items;
}

std::vector<const Pickled*> Unpickler::pop_to_mark() {
  const size_t mark = marks_.at(marks_.size() - 1);
  marks_.pop_back();
  return pop_items(stack_.size() - mark);
}

void Unpickler::append(const std::vector<const Pickled*>& items) {
  top().items.insert(top().items.end(), items.begin(), items.end());
}

}  // namespace sentio
