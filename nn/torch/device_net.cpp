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

// One position of a request.
struct Row {
  std::span<const Feature> features;
  std::span<const Action> legal;
  Evaluations* out;
  uint32_t number;  // in `out`
};

std::vector<Row> rows_of(std::span<const BatchRequest> requests) {
  std::vector<Row> rows;
  for (const BatchRequest& request : requests) {
    for (size_t i = 0; i < request.rows.size(); ++i) {
      const uint32_t row = request.rows[i];
      rows.push_back({(*request.features)[i], request.batch->actions[row], request.out, row});
    }
  }
  return rows;
}

// The features and the legal actions, padded to no more than `most` rows.
std::pair<Lists, Lists> pack(std::span<const Row> rows, size_t most, Device device) {
  std::vector<std::span<const uint16_t>> features(rows.size());
  std::vector<std::span<const uint16_t>> legal(rows.size());
  std::ranges::transform(rows, features.begin(), &Row::features);
  std::ranges::transform(rows, legal.begin(), &Row::legal);
  const int64_t size = std::min(padded(rows.size(), device), static_cast<int64_t>(most));
  return {Lists::pack(features, size, device), Lists::pack(legal, size, device)};
}

// `answers` is (rows, 3 + longest), on the host: the chances of a win, a draw and a loss, then
// logits.
void unpack(const Tensor& answers, std::span<const Row> rows) {
  const auto* answer = answers.const_data_ptr<float>();
  const int64_t stride = answers.size(1);
  const auto in_range = [](float number) { return std::abs(number) < 1e30F; };
  for (const Row& row : rows) {
    if (!std::all_of(answer, answer + 3 + row.legal.size(), in_range)) {
      throw RunError("the net's outputs overflow: its training diverged");
    }
    row.out->values[row.number] = {answer[0] - answer[2], answer[1]};
    std::copy_n(answer + 3, row.legal.size(), row.out->logits(row.number));
    answer += stride;
  }
}

}  // namespace

struct DeviceNet::Loaded {
  Forward forward;
  Weights weights;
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
    Forward forward(net.shape, net.form, device_);
    Weights weights = forward.prepare(tensors_of(net));
    wait_for_stream(device_);  // other streams will read them
    loaded_ = std::make_unique<Loaded>(Loaded{std::move(forward), std::move(weights)});
  });
  return queue_.evaluators();
}

void DeviceNet::answer(std::span<const BatchRequest> requests) const {
  const c10::InferenceMode no_gradients;
  const std::vector<Row> rows = rows_of(requests);
  const size_t most = loaded_->forward.most_rows();
  for (size_t first = 0; first < rows.size(); first += most) {
    const auto slice = std::span(rows).subspan(first, std::min(most, rows.size() - first));
    const auto [features, legal] = pack(slice, most, device_);
    const NetOutput output = loaded_->forward.run(loaded_->weights, features, legal);
    const Tensor answers =
        torch::cat({torch::softmax(output.heads.at(kValueHead), 1), output.logits}, 1);
    // This copy waits for the stream.
    unpack(staging(answers.sizes(), torch::kFloat, device_).copy_(answers), slice);
  }
}

double DeviceNet::bare_rate(const PositionBatch& batch, double seconds) const {
  const size_t most = loaded_->forward.most_rows();
  std::vector<uint32_t> rows = batch.all_rows();
  rows.resize(std::min(most, rows.size()));
  NumberLists lists(loaded_->forward.shape().info.max_features, batch.size);
  batch.list_features(rows, lists);
  const BatchRequest request = {&batch, rows, &lists, nullptr};
  return with_torch([&] {
    const c10::InferenceMode no_gradients;
    const auto inputs = pack(rows_of({&request, 1}), most, device_);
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
