#include "nn/torch/device_net.h"

#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>

#include <array>
#include <bit>
#include <cmath>

#include "core/stopwatch.h"
#include "nn/torch/forward.h"

namespace stonezero {
namespace {

// While one stream's batch is computed, the other's is packed or unpacked.
constexpr int kStreams = 2;

// cuDNN makes a plan for each batch size, so there are eight sizes to an octave.
size_t padded(size_t rows) {
  const size_t step = std::max<size_t>(16, std::bit_floor(rows) / 8);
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

// Its functions work on the current stream.
struct DeviceNet::Loaded {
  // The rows' features and legal actions, and empty ones up to `size`.
  std::array<Lists, 2> send(std::span<const Row> rows, size_t size) const {
    std::vector<std::span<const uint16_t>> lists(rows.size());
    const auto packed = [&](auto member) {
      std::ranges::transform(rows, lists.begin(), member);
      return Lists::pack(lists, static_cast<int64_t>(size), device);
    };
    return {packed(&Row::features), packed(&Row::legal)};
  }

  // As `unpack` takes them.
  Tensor answers(const std::array<Lists, 2>& sent) const {
    const c10::InferenceMode no_gradients;
    const NetOutput output = forward->run(weights, sent[0], sent[1]);
    const Tensor& value = output.heads.at(kValueHead);
    return torch::cat({value.size(1) == 1 ? value : torch::softmax(value, 1), output.logits}, 1);
  }

  void answer(std::span<const Row> rows) const {
    const size_t most = forward->most_rows();
    for (size_t first = 0; first < rows.size(); first += most) {
      const auto slice = rows.subspan(first, std::min(most, rows.size() - first));
      const Tensor found = answers(send(slice, std::min(padded(slice.size()), most)));
      // This copy waits for the stream.
      unpack(forward->shape().info, staging(found.sizes(), torch::kFloat, device).copy_(found),
             slice);
    }
  }

  Device device;
  std::shared_ptr<const Forward> forward;  // the same for all nets of a shape
  Weights weights;
};

DeviceNet::DeviceNet(const GameInfo& info, Device device)
    : device_(device), queue_(info, runners()) {}

std::vector<BatchQueue::Runner> DeviceNet::runners() {
  return with_torch([&] {
    at::set_num_threads(1);
    std::vector<BatchQueue::Runner> list;
    list.reserve(kStreams);
    for (int i = 0; i < kStreams; ++i) {
      list.emplace_back(
          [this, stream = new_stream(device_)](std::span<const BatchRequest> requests) {
            with_torch([&] {
              const c10::StreamGuard on_stream(stream);
              loaded()->answer(rows_of(requests));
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
    loaded_ = std::make_shared<Loaded>(Loaded{device_, forward, std::move(weights)});
  });
  return queue_.evaluators();
}

double DeviceNet::bare_rate(const PositionBatch& batch, double seconds) const {
  return with_torch([&] {
    const c10::StreamGuard on_stream(new_stream(device_));
    const std::shared_ptr<const Loaded> net = loaded();
    std::vector<uint32_t> rows = batch.all_rows();
    rows.resize(std::min(net->forward->most_rows(), rows.size()));
    NumberLists lists(net->forward->shape().info.max_features, batch.size);
    batch.list_features(rows, lists);
    const BatchRequest request = {&batch, rows, &lists, nullptr};
    const auto sent = net->send(rows_of({&request, 1}), rows.size());
    const auto rate = [&](double duration) {
      constexpr size_t kQueued = 32;  // between waits
      const Stopwatch clock;
      size_t launches = 0;
      do {
        net->answers(sent);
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
