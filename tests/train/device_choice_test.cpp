#include "train/loop/device_choice.h"

#include "tests/support/support.h"

namespace stonezero {
namespace {

// A machine whose driver lists a GPU.
class ListedGpu final : public TorchBackend {
 public:
  explicit ListedGpu(bool works) : works_(works) {}

  std::string why_no_gpu() const override { return ""; }
  Device start(Device::Kind kind) const override {
    if (!works_) throw RunError("no kernel image is available");
    return {kind};
  }

 private:
  bool works_;
};

TrainConfig with_net(const std::string& net) {
  TrainConfig config;
  config.game = "stones";
  config.net = net;
  return config;
}

TEST(DeviceChoice, AutoTakesAGpuOnlyForAResidualNet) {
  const Warnings warnings;
  EXPECT_EQ(choose_device("auto", with_net("resnet:2x16"), ListedGpu(true)).kind,
            Device::Kind::kCuda);
  EXPECT_TRUE(choose_device("auto", with_net("mlp:256x2"), ListedGpu(true)).own_kernels());
  EXPECT_EQ(choose_device("cuda", with_net("mlp:256x2"), ListedGpu(true)).kind,
            Device::Kind::kCuda);
  EXPECT_EQ(warnings.text(), "");
}

TEST(DeviceChoice, AGpuThatFailsItsTrialIsNotUsed) {
  const Warnings warnings;
  const TrainConfig config = with_net("resnet:2x16");
  EXPECT_TRUE(choose_device("auto", config, ListedGpu(false)).own_kernels());
  EXPECT_NE(warnings.text().find("on the CPU: no kernel image"), std::string::npos);
  EXPECT_TRUE(refuses([&] { choose_device("cuda", config, ListedGpu(false)); }, "no kernel image"));
}

}  // namespace
}  // namespace stonezero
