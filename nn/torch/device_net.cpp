#include "nn/torch/device_net.h"

#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include <bit>
#include <cmath>

#include "core/stopwatch.h"
#include "nn/torch/forward.h"

namespace stonezero {
namespace {

// While one stream's batch is computed, the other's is copied and launched.
constexpr int kStreams = 2;

// cuDNN plans anew for each batch size, so there are few: eight to an octave.
int64_t padded(size_t rows, Device device) {
  const size_t least = device.kind == Device::Kind::kCuda ? 128 : 16;
  const size_t step = std::max(least, std::bit_floor(rows) / 8);
  return static_cast<int64_t>((rows + step - 1) / step * step);
}

void wait_for_stream(Device device) {
  torch_internals::current_stream(torch_device(device)).synchronize();
}

std::pair<Lists, Lists> pack(std::span<const BatchRequest> requests, Device device) {
  std::vector<std::span<const uint16_t>> features;
  std::vector<std::span<const uint16_t>> legal;
  for (const BatchRequest& request : requests) {
    for (size_t i = 0; i < request.rows.size(); ++i) {
      features.push_back((*request.features)[i]);
      legal.push_back(request.batch->actions[request.rows[i]]);
    }
  }
  const int64_t rows = padded(legal.size(), device);
  return {Lists::pack(features, rows, device), Lists::pack(legal, rows, device)};
}

// `answers` is (rows, 3 + longest), on the host: the chances of a win, a draw and a loss, then
// logits.
void unpack(const Tensor& answers, std::span<const BatchRequest> requests) {
  const auto* answer = answers.const_data_ptr<float>();
  const int64_t stride = answers.size(1);
  const auto tame = [](float number) { return std::abs(number) < 1e30F; };
  for (const BatchRequest& request : requests) {
    for (const uint32_t row : request.rows) {
      const int count = request.batch->actions.counts[row];
      if (!std::all_of(answer, answer + 3 + count, tame)) {
        throw RunError("the net's outputs overflow: its training diverged");
      }
      request.out->values[row] = {answer[0] - answer[2], answer[1]};
      std::copy_n(answer + 3, count, request.out->logits(row));
      answer += stride;
    }
  }
}

}  // namespace

struct DeviceNet::Loaded {
  Forward forward;
  std::vector<Tensor> weights;
};

DeviceNet::DeviceNet(const GameInfo& info, Device device)
    : device_(device), queue_(info, runners()) {}

DeviceNet::~DeviceNet() = default;

std::vector<BatchQueue::Runner> DeviceNet::runners() {
  return with_torch([&] {
    at::set_num_threads(1);
    const torch::Device place = torch_device(device_);
    static_cast<void>(torch::empty({1}, place));  // starts the backend, which streams need
    std::vector<BatchQueue::Runner> list;
    for (int i = 0; i < kStreams; ++i) {
      const c10::Stream stream = torch_internals::new_stream(place);
      list.emplace_back([this, stream](std::span<const BatchRequest> requests) {
        with_torch([&] {
          const c10::StreamGuard on_stream(stream);
          answer(requests);
        });
      });
    }
    return list;
  });
}

EvaluatorFactory DeviceNet::load(const Net& net) {
  with_torch([&] {
    Forward forward(net.shape, device_);
    std::vector<Tensor> weights = forward.prepare(tensors_of(net), net.form);
    wait_for_stream(device_);  // other streams will read them
    loaded_ = std::make_unique<Loaded>(Loaded{std::move(forward), std::move(weights)});
  });
  return queue_.evaluators();
}

void DeviceNet::answer(std::span<const BatchRequest> requests) const {
  const c10::InferenceMode no_gradients;
  const auto [features, legal] = pack(requests, device_);
  const NetOutput output = loaded_->forward.run(loaded_->weights, features, legal);
  const Tensor answers = torch::cat({torch::softmax(output.outcomes, 1), output.logits}, 1);
  // This copy waits for the stream.
  unpack(staging(answers.sizes(), torch::kFloat, device_).copy_(answers), requests);
}

double DeviceNet::bare_rate(const PositionBatch& batch, double seconds) const {
  const std::vector<uint32_t> rows = batch.all_rows();
  NumberLists lists(loaded_->forward.shape().info.max_features, batch.size);
  batch.list_features(rows, lists);
  const BatchRequest request = {&batch, rows, &lists, nullptr};
  return with_torch([&] {
    const c10::InferenceMode no_gradients;
    const auto inputs = pack({&request, 1}, device_);
    const auto rate = [&](double duration) {
      const Stopwatch clock;
      int64_t done = 0;
      do {
        loaded_->forward.run(loaded_->weights, inputs.first, inputs.second);
        done += inputs.first.counts.size(0);
      } while (clock.seconds() < duration);
      wait_for_stream(device_);
      return static_cast<double>(done) / clock.seconds();
    };
    rate(seconds / 10);  // the first passes make plans
    return rate(seconds);
  });
}

}  // namespace stonezero
