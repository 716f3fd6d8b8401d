#include "nn/torch/device_net.h"

#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include <bit>
#include <cmath>

#include "core/stopwatch.h"
#include "nn/torch/forward.h"
#include "nn/torch/graph_cache.h"

namespace stonezero {
namespace {

// While one stream's batch is computed, the other's is packed or unpacked.
constexpr int kStreams = 2;

// Each batch size needs cuDNN's plans and a graph, so there are few. Below a thousand rows a GPU is
// far from full, and padding costs little. From there on it is at most an eighth.
size_t padded(size_t rows, Device device) {
  const size_t least = device.kind == Device::Kind::kCuda ? 128 : 16;
  const size_t step = std::max(least, std::bit_floor(rows) / 8);
  return (rows + step - 1) / step * step;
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

// `answers` is (rows, 3 + width), on the host: the chances of a win, a draw and a loss, then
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
  std::shared_ptr<const Forward> forward;  // the same for all nets of a shape
  Weights weights;
};

// Runs nets of one shape on the current stream. Its graphs read its own copy of the weights.
class DeviceNet::Runner {
 public:
  Runner(std::shared_ptr<const Loaded> loaded, Device device)
      : device_(device),
        loaded_(std::move(loaded)),
        features_(forward().shape().info.max_features, device),
        legal_(forward().shape().info.max_legal, device),
        graphs_(device, [this](const auto& in) { return answers(in); }) {
    for (const Tensor& weight : loaded_->weights) weights_.push_back(weight.clone());
  }

  const Forward& forward() const { return *loaded_->forward; }

  // It holds on to `loaded`, whose memory another stream could otherwise reuse during the copy.
  void adopt(std::shared_ptr<const Loaded> loaded) {
    if (loaded == loaded_) return;
    loaded_ = std::move(loaded);
    torch_internals::copy_each(weights_, loaded_->weights);
  }

  void answer(std::span<const Row> rows) {
    const size_t most = forward().most_rows();
    for (size_t first = 0; first < rows.size(); first += most) {
      const auto slice = rows.subspan(first, std::min(most, rows.size() - first));
      const Tensor answers = launch(slice, std::min(padded(slice.size(), device_), most));
      // This copy waits for the stream.
      unpack(staging(answers.sizes(), torch::kFloat, device_).copy_(answers), slice);
    }
  }

  // The answers, as `unpack` takes them, of the rows and of empty ones up to `size`.
  Tensor launch(std::span<const Row> rows, size_t size) {
    std::vector<std::span<const uint16_t>> lists(rows.size());
    std::ranges::transform(rows, lists.begin(), &Row::features);
    const Lists on = features_.pack(lists, static_cast<int64_t>(size));
    std::ranges::transform(rows, lists.begin(), &Row::legal);
    const Lists legal = legal_.pack(lists, static_cast<int64_t>(size));
    return graphs_.run({on.indices, on.counts, legal.indices, legal.counts})[0];
  }

  void launch_again() { graphs_.repeat(); }

 private:
  std::vector<Tensor> answers(const std::vector<Tensor>& in) const {
    const c10::InferenceMode no_gradients;
    const NetOutput output = forward().run(weights_, {in[0], in[1]}, {in[2], in[3]});
    return {torch::cat({torch::softmax(output.heads.at(kValueHead), 1), output.logits}, 1)};
  }

  Device device_;
  std::shared_ptr<const Loaded> loaded_;
  Weights weights_;
  ListPacker features_;
  ListPacker legal_;
  GraphCache graphs_;
};

DeviceNet::DeviceNet(const GameInfo& info, Device device)
    : device_(device), queue_(info, runners()) {}

DeviceNet::~DeviceNet() = default;

std::vector<BatchQueue::Runner> DeviceNet::runners() {
  return with_torch([&] {
    at::set_num_threads(1);
    std::vector<BatchQueue::Runner> list;
    for (int i = 0; i < kStreams; ++i) {
      list.emplace_back([this, stream = new_stream(device_), runner = std::shared_ptr<Runner>()](
                            std::span<const BatchRequest> requests) mutable {
        with_torch([&] {
          const c10::StreamGuard on_stream(stream);
          std::shared_ptr<const Loaded> net = loaded();
          if (!runner || &runner->forward() != net->forward.get()) {
            runner = std::make_shared<Runner>(net, device_);
          }
          runner->adopt(std::move(net));
          runner->answer(rows_of(requests));
        });
      });
    }
    return list;
  });
}

std::shared_ptr<const DeviceNet::Loaded> DeviceNet::loaded() const {
  const std::scoped_lock lock(mutex_);
  return loaded_;
}

EvaluatorFactory DeviceNet::load(const Net& net) {
  with_torch([&] {
    const std::shared_ptr<const Loaded> last = loaded();
    const auto forward = last && last->forward->shape().text() == net.shape.text()
                             ? last->forward
                             : std::make_shared<Forward>(net.shape, NetForm::kExported, device_);
    Weights weights = forward->prepare(tensors_of(net.in_form(NetForm::kExported)));
    wait_for_stream(device_);  // other streams will read them
    const std::scoped_lock lock(mutex_);
    loaded_ = std::make_shared<Loaded>(Loaded{forward, std::move(weights)});
  });
  return queue_.evaluators();
}

double DeviceNet::bare_rate(const PositionBatch& batch, double seconds) const {
  return with_torch([&] {
    const c10::StreamGuard on_stream(new_stream(device_));
    Runner runner(loaded(), device_);
    std::vector<uint32_t> rows = batch.all_rows();
    rows.resize(std::min(runner.forward().most_rows(), rows.size()));
    NumberLists lists(runner.forward().shape().info.max_features, batch.size);
    batch.list_features(rows, lists);
    const BatchRequest request = {&batch, rows, &lists, nullptr};
    runner.launch(rows_of({&request, 1}), rows.size());
    const auto rate = [&](double duration) {
      constexpr size_t kQueued = 32;  // between waits
      const Stopwatch clock;
      size_t launches = 0;
      do {
        runner.launch_again();
        if (++launches % kQueued == 0) wait_for_stream(device_);
      } while (clock.seconds() < duration);
      wait_for_stream(device_);
      return static_cast<double>(launches * rows.size()) / clock.seconds();
    };
    rate(seconds / 10);  // to warm up
    return rate(seconds);
  });
}

}  // namespace stonezero
