#include "nn/torch/device_net.h"

#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include <bit>
#include <cmath>

#include "core/stopwatch.h"
#include "nn/torch/device_function.h"
#include "nn/torch/forward.h"
#include "nn/torch/list_packer.h"

namespace stonezero {
namespace {

// While one stream's batch is computed, the other's is packed or unpacked.
constexpr int kStreams = 2;

// Each batch size has its own graph, so the sizes double up to 256, go by 256 up to 4,096, and then
// are eight to an octave.
size_t padded(size_t rows) {
  const size_t step =
      std::clamp<size_t>(std::bit_floor(rows), 16, std::max<size_t>(256, std::bit_floor(rows) / 8));
  return (rows + step - 1) / step * step;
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

// `answers` is (rows, the value's outputs + width), on the host: those, then logits.
void unpack(const GameInfo& info, const Tensor& answers, std::span<const Row> rows) {
  const int outputs = value_outputs(info);
  const auto* answer = answers.const_data_ptr<float>();
  const int64_t stride = answers.size(1);
  const auto in_range = [](float number) { return std::abs(number) < 1e30F; };
  for (const Row& row : rows) {
    if (!std::all_of(answer, answer + outputs + row.legal.size(), in_range)) {
      throw RunError("the net's outputs overflow: its training diverged");
    }
    if (info.seats > 2) {
      row.out->set_shares(row.number, answer);
    } else {
      row.out->values[row.number] = info.seats == 1 ? score_to_come(answer[0], info.payoff_unit)
                                                    : MoverValue{answer[0] - answer[2], answer[1]};
    }
    std::copy_n(answer + outputs, row.legal.size(), row.out->logits(row.number));
    answer += stride;
  }
}

}  // namespace

struct DeviceNet::Loaded {
  std::shared_ptr<const Forward> forward;  // the same for all nets of a shape
  Weights weights;
};

// One stream's work. Its graphs read its own copy of the weights, which therefore stays in place.
class DeviceNet::Runner {
 public:
  explicit Runner(Device device)
      : device_(device), stream_(new_stream(device)), features_(device), legal_(device) {}

  void answer(const std::shared_ptr<const Loaded>& net, std::span<const Row> rows) {
    const c10::StreamGuard on_stream(stream_);
    adopt(net);
    const size_t most = net->forward->most_rows();
    for (size_t first = 0; first < rows.size(); first += most) {
      const auto slice = rows.subspan(first, std::min(most, rows.size() - first));
      send(slice, std::min(padded(slice.size()), most));
      const Tensor found = answers_->run()[0];
      // This copy waits for the stream.
      const Tensor back = staging(found.sizes(), torch::kFloat, device_).copy_(found);
      unpack(net->forward->shape().info, back, slice);
    }
  }

  double bare_rate(const std::shared_ptr<const Loaded>& net, std::span<const Row> rows,
                   double seconds) {
    const c10::StreamGuard on_stream(stream_);
    adopt(net);
    send(rows, rows.size());
    const auto rate = [&](double duration) {
      constexpr size_t kQueued = 32;  // between waits
      const Stopwatch clock;
      size_t launches = 0;
      do {
        answers_->run();
        if (++launches % kQueued == 0) stream_.synchronize();
      } while (clock.seconds() < duration);
      stream_.synchronize();
      return static_cast<double>(launches * rows.size()) / clock.seconds();
    };
    rate(seconds / 10);  // to warm up
    return rate(seconds);
  }

 private:
  void adopt(const std::shared_ptr<const Loaded>& net) {
    if (net == net_) return;
    if (!net_ || net->forward != net_->forward) {
      answers_ = std::make_unique<DeviceFunction>(
          device_, [this](const auto& lists) { return std::vector{answers(lists)}; });
      weights_.clear();
      for (const Tensor& each : net->weights) weights_.push_back(torch::empty_like(each));
    }
    for (size_t i = 0; i < weights_.size(); ++i) weights_[i].copy_(net->weights[i]);
    net_ = net;
  }

  // The rows' features and legal actions, and empty ones up to `size`.
  void send(std::span<const Row> rows, size_t size) {
    const Lists on = features_.pack(rows, &Row::features, static_cast<int64_t>(size));
    const Lists legal = legal_.pack(rows, &Row::legal, static_cast<int64_t>(size));
    answers_->send({on.indices, on.counts, legal.indices, legal.counts});
  }

  // From what `send` gives to what `unpack` takes.
  Tensor answers(const std::vector<Tensor>& lists) const {
    const c10::InferenceMode no_gradients;
    const NetOutput output =
        net_->forward->run(weights_, {lists[0], lists[1]}, {lists[2], lists[3]});
    const Tensor& value = output.heads.at(kValueHead);
    return torch::cat({value.size(1) == 1 ? value : torch::softmax(value, 1), output.logits}, 1);
  }

  Device device_;
  c10::Stream stream_;
  ListPacker features_;
  ListPacker legal_;
  std::shared_ptr<const Loaded> net_;  // whose weights it has
  Weights weights_;
  std::unique_ptr<DeviceFunction> answers_;
};

DeviceNet::DeviceNet(const GameInfo& info, Device device)
    : device_(device), queue_(info, runners()) {}

std::vector<BatchQueue::Runner> DeviceNet::runners() {
  return with_torch([&] {
    at::set_num_threads(1);
    std::vector<BatchQueue::Runner> list;
    list.reserve(kStreams);
    for (int i = 0; i < kStreams; ++i) {
      list.emplace_back([this, runner = std::make_shared<Runner>(device_)](
                            std::span<const BatchRequest> requests) {
        with_torch([&] { runner->answer(loaded(), rows_of(requests)); });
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
    // Other streams will read them.
    torch_internals::current_stream(torch_device(device_)).synchronize();
    const std::scoped_lock lock(mutex_);
    loaded_ = std::make_shared<Loaded>(Loaded{forward, std::move(weights)});
  });
  return queue_.evaluators();
}

double DeviceNet::bare_rate(const PositionBatch& batch, double seconds) const {
  return with_torch([&] {
    const std::shared_ptr<const Loaded> net = loaded();
    std::vector<uint32_t> rows = batch.all_rows();
    rows.resize(std::min(net->forward->most_rows(), rows.size()));
    NumberLists lists(net->forward->shape().info.max_features, batch.size);
    batch.list_features(rows, lists);
    const BatchRequest request = {&batch, rows, &lists, nullptr};
    return Runner(device_).bare_rate(net, rows_of({&request, 1}), seconds);
  });
}

}  // namespace stonezero
