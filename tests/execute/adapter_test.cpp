#include "execute/storage/adapter.h"

#include <ATen/ATen.h>

#include "getConfig/input_error.h"
#include "support/catch_after_torch.h"

namespace sentio {
namespace {

TEST_CASE("an adapter restores a change of low rank, and leaves out what did not change") {
  at::manual_seed(1);
  const NamedTensors base{
      {"frozen", at::randn({200, 100})}, {"weight", at::randn({200, 100})}, {"bias", at::randn({200})}};
  NamedTensors tuned = base;
  tuned["weight"] = base.at("weight") + at::randn({200, 3}).mm(at::randn({3, 100}));
  tuned["bias"] = base.at("bias") + 1;
  tuned["head"] = at::randn({100, 200});
  const NamedTensors adapter = make_adapter(base, tuned, 4);
  CHECK_FALSE(adapter.contains("frozen"));
  CHECK(adapter.at("weight.left").nbytes() + adapter.at("weight.right").nbytes() == 1200);

  NamedTensors restored = base;
  apply_adapter(adapter, restored, "base");
  REQUIRE(restored.size() == tuned.size());
  for (const auto& [name, weight] : tuned)
    CHECK((restored.at(name) - weight).norm().item<double>() < 0.02 * weight.norm().item<double>());

  NamedTensors other{{"weight", at::randn({100, 100})}};
  CHECK_THROWS_AS(apply_adapter(adapter, other, "other"), InputError);
}

}  // namespace
}  // namespace sentio
