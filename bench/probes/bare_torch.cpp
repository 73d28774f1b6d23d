// The least that any LibTorch program takes to start.
#include <ATen/ops/ones.h>

int main() {
  return at::ones({1}).numel() == 1 ? 0 : 1;
}
