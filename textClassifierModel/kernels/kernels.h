#pragma once

#include <cstdint>
#include <optional>
#include <span>

// The CPU's inner loops, on pointers and sizes. Each runs on the calling thread, with the best instructions that
// the processor has.
namespace sentio::kernels {

struct Matrix {
  const float* data = nullptr;
  int64_t row_stride = 0;
  int64_t column_stride = 1;  // one of the two strides is 1

  Matrix transposed() const { return {data, column_stride, row_stride}; }
  Matrix from(int64_t row, int64_t column) const {
    return {data + row * row_stride + column * column_stride, row_stride, column_stride};
  }
};

// What a product rounds its operands to. Its sums have 32 bits in every case.
enum class NumberType : uint8_t { kFp32, kBf16, kInt8 };

// Products read their operands in words of 32 bits, each holding one, two or four values along the depth.
constexpr int64_t words_in(int64_t depth, NumberType type) {
  const int64_t values_in_word = int64_t{1} << static_cast<int>(type);
  return (depth + values_in_word - 1) / values_in_word;
}

// Whether this processor multiplies faster in bf16 than in fp32. Any other gives the same results, slowly.
bool has_fast_bf16();

// out = a · b + bias, then the options in their order.
struct Product {
  Matrix a;  // [rows, depth]
  Matrix b;  // [depth, columns]
  float* out = nullptr;
  int64_t out_stride = 0;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t depth = 0;
  const float* bias = nullptr;  // [columns]
  bool relu = false;
  const float* gate = nullptr;          // laid out as `out`
  bool gate_scales = false;             // it multiplies the result; otherwise the result is 0 where it is not positive
  NumberType type = NumberType::kFp32;  // not int8
};
void multiply(const Product& product);

enum class Activation : uint8_t { kRelu, kGelu, kGeluTanh };

// For prediction, a linear layer's weights are packed once, in panels of panel_width() outputs. A panel takes
// panel_width() · (words_in(depth) + 2) floats, aligned and first set to 0.
int64_t panel_width();

// From weights [columns, depth].
void pack_panel(Matrix weights, int64_t columns, int64_t depth, NumberType type, float* panel);

struct Panel {
  const float* weights = nullptr;
  int64_t first_column = 0;
  int64_t columns = 0;
};

// out = activation(a · weightsᵀ + bias), in the panels' columns. In int8, each row of `a` is quantised too.
struct PackedProduct {
  Matrix a;  // [rows, depth], with dense rows
  std::span<const Panel> panels;
  float* out = nullptr;
  int64_t out_stride = 0;
  int64_t rows = 0;
  int64_t depth = 0;
  const float* bias = nullptr;
  NumberType type = NumberType::kFp32;
  std::optional<Activation> activation;
};
void multiply_packed(const PackedProduct& product);

// Either kind of GELU. `out` may be `inputs`. `slopes`, if not null, receives the derivative.
void gelu(Activation kind, const float* inputs, float* out, float* slopes, int64_t count);

// One head over one text: softmax(scores) · values. A score is q·k / √width or, with gains, gains · tanh(q + k).
struct Attention {
  Matrix queries;                // [query_count, width]
  Matrix keys;                   // [key_count, width]
  Matrix values;                 // [key_count, value_width]
  const float* gains = nullptr;  // [width]
  int64_t query_count = 0;
  int64_t key_count = 0;
  int64_t width = 0;
  int64_t value_width = 0;
  bool causal = false;                  // the last query sees every key, the one before it one key fewer, and so on
  int64_t heads = 1;                    // each output row holds this many heads' results
  NumberType type = NumberType::kFp32;  // not int8
};
struct AttentionGrads {
  float* queries = nullptr;
  float* keys = nullptr;
  float* values = nullptr;
  float* gains = nullptr;  // accumulated
};
void attend(const Attention& head, float* out);
void attend_backward(const Attention& head, Matrix out_grad, const AttentionGrads& into);

enum class Cell : uint8_t { kLstm, kGru };

constexpr int64_t gates_of(Cell cell) {
  return cell == Cell::kLstm ? 4 : 3;
}

// One token's step. `memory` is an LSTM's cell state, or a GRU's hidden state.
struct CellStep {
  Cell cell;
  int64_t width;
  const float* memory_before;  // [width]
  float* memory;               // [width]
  float* gates;                // [4 · width], kept for the backward pass
};
// `input` and `hidden` are what the token and the state before it add to the gates.
void step_cell(const CellStep& step, const float* input, const float* hidden, float* out);
// Turns `memory_grad` into the gradient of `memory_before`.
void step_cell_backward(const CellStep& step, const float* out_grad, float* memory_grad, float* input_grad,
                        float* hidden_grad);

// Dropout keeps no mask: an element is dropped if a hash of its row's seed, the site and its column is low.
struct Dropout {
  const uint32_t* row_seeds = nullptr;  // null: nothing is dropped
  uint32_t site = 0;
  float rate = 0;

  static constexpr uint32_t kStep = 0x9E3779B9, kFirstFactor = 0x7FEB352D, kSecondFactor = 0x846CA68B;
  uint32_t threshold() const { return static_cast<uint32_t>(static_cast<double>(rate) * 4294967296.0); }
};

void drop(const Dropout& dropout, Matrix x, int64_t rows, int64_t width, float* out);

// out = layer_norm(residual + dropout(x)) · gain + bias, on `rows` rows of `width`. Without a backward pass,
// `normalized` may be `out`.
struct AddNorm {
  int64_t rows = 0;
  int64_t width = 0;
  Dropout dropout;
  const float* gain = nullptr;
  float* normalized = nullptr;         // [rows, width], kept for the backward pass
  float* inverse_deviation = nullptr;  // [rows], likewise
};
void add_norm(const AddNorm& norm, Matrix x, const float* residual, const float* bias, float epsilon, float* out);
// Adds to gain_grad and bias_grad.
void add_norm_backward(const AddNorm& norm, const float* out_grad, float* x_grad, float* residual_grad,
                       float* gain_grad, float* bias_grad);

// Bag i holds the entries [offsets[i], offsets[i + 1]); an entry is a row of a table, and a weight.
struct Bags {
  const int64_t* offsets = nullptr;
  const int64_t* rows = nullptr;
  const float* weights = nullptr;
  int64_t count = 0;
  int64_t width = 0;
};
// out[bag] = the weighted sum of the bag's rows.
void sum_bags(const Bags& bags, const float* table, float* out);
// entry_grads[entry] = its weight · out_grad[its bag].
void sum_bags_backward(const Bags& bags, const float* out_grad, float* entry_grads);

// out[column] = the sum of that column.
void sum_columns(Matrix matrix, int64_t rows, int64_t columns, float* out);
// out[column] = the row, among [begin, end), that holds its greatest value.
void find_greatest(Matrix matrix, int64_t begin, int64_t end, int64_t columns, int32_t* out);
void add_to(float* sum, const float* values, int64_t count);
float sum_of_squares(const float* values, int64_t count);

struct AdamStep {
  float grad_scale = 1;
  float beta1 = 0;
  float beta2 = 0;
  float epsilon = 0;
  float step_size = 0;  // the learning rate, with both bias corrections
  float l2_slope = 0;   // the gradient gains this times the weight
  float shrink = 1;     // 1 - learning rate · weight decay
};
void adam(const AdamStep& step, const float* grad, float* first_moment, float* second_moment, float* weights,
          int64_t count);

}  // namespace sentio::kernels
