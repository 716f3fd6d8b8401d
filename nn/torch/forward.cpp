#include "nn/torch/forward.h"

#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "nn/cpu/kernels.h"

namespace stonezero {
namespace {

using torch::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr float kUnusedLogit = -1e9F;

// A list of table rows for each position, as tensors over the batch's own memory.
struct Lists {
  Tensor indices;  // (batch, longest)
  Tensor counts;   // (batch)

  static Lists view(const std::vector<uint16_t>& indices, size_t stride,
                    const std::vector<uint16_t>& counts, size_t size) {
    const int64_t longest = *std::max_element(counts.data(), counts.data() + size);
    const auto rows = static_cast<int64_t>(size);
    return {torch::from_blob(const_cast<uint16_t*>(indices.data()), {rows, longest},
                             {static_cast<int64_t>(stride), 1}, torch::kInt16),
            torch::from_blob(const_cast<uint16_t*>(counts.data()), {rows}, torch::kInt16)};
  }

  // Calls work(position, its rows of `table`).
  template <class Work>
  void for_each(const Tensor& table, const Work& work) const {
    const auto* list = static_cast<const uint16_t*>(indices.const_data_ptr());
    const auto* lengths = static_cast<const uint16_t*>(counts.const_data_ptr());
    const int64_t size = indices.size(0);
    const int64_t stride = indices.stride(0);
    const auto width = static_cast<int>(table.size(1));
    for (int64_t i = 0; i < size; ++i) work(i, Rows{list + (i * stride), lengths[i], width});
  }

  Tensor in_use() const { return torch::arange(indices.size(1)) < counts.unsqueeze(1); }
  Tensor safe_indices() const { return indices.to(torch::kInt64) * in_use(); }
};

// The rows of a contiguous float tensor, which must outlive this.
class Matrix {
 public:
  explicit Matrix(const Tensor& tensor)
      : data_(tensor.data_ptr<float>()), stride_(tensor.size(-1)) {}
  float* operator[](int64_t row) const { return data_ + (row * stride_); }

 private:
  float* data_;
  int64_t stride_;
};

// The first layer: the bias plus the rows of the features that are on.
struct SumRows : torch::autograd::Function<SumRows> {
  static Tensor forward(AutogradContext* context, const Tensor& table, const Tensor& bias,
                        const Tensor& indices, const Tensor& counts) {
    context->save_for_backward({table, indices, counts});
    Tensor sums = torch::empty({indices.size(0), table.size(1)});
    const Matrix weights(table);
    const Matrix start(bias);
    const Matrix out(sums);
    Lists{indices, counts}.for_each(table, [&](int64_t i, Rows rows) {
      best_kernels().sum_rows(weights[0], rows, nullptr, start[0], out[i]);
    });
    return sums;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const Tensor gradient = gradients[0].contiguous();
    const Tensor table_gradient = torch::zeros_like(saved[0]);
    const Matrix in(gradient);
    const Matrix out(table_gradient);
    Lists{saved[1], saved[2]}.for_each(saved[0], [&](int64_t i, Rows rows) {
      best_kernels().add_to_rows(out[0], rows, nullptr, in[i]);
    });
    return {table_gradient, gradient.sum(0), Tensor(), Tensor()};
  }
};

// The policy head, computed for the legal actions only.
struct DotRows : torch::autograd::Function<DotRows> {
  static Tensor forward(AutogradContext* context, const Tensor& table, const Tensor& bias,
                        const Tensor& hidden, const Tensor& indices, const Tensor& counts) {
    context->save_for_backward({table, hidden, indices, counts});
    Tensor logits = torch::full(indices.sizes(), kUnusedLogit);
    const Matrix weights(table);
    const Matrix biases(bias);
    const Matrix in(hidden);
    const Matrix out(logits);
    Lists{indices, counts}.for_each(table, [&](int64_t i, Rows rows) {
      best_kernels().dot_rows(weights[0], rows, in[i], biases[0], out[i]);
    });
    return logits;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const Tensor gradient = gradients[0].contiguous();
    const Tensor table_gradient = torch::zeros_like(saved[0]);
    const Tensor bias_gradient = torch::zeros({saved[0].size(0)});
    const Tensor hidden_gradient = torch::zeros_like(saved[1]);
    const Matrix weights(saved[0]);
    const Matrix hidden(saved[1]);
    const Matrix in(gradient);
    const Matrix to_table(table_gradient);
    const Matrix to_bias(bias_gradient);
    const Matrix to_hidden(hidden_gradient);
    Lists{saved[2], saved[3]}.for_each(saved[0], [&](int64_t i, Rows rows) {
      best_kernels().sum_rows(weights[0], rows, in[i], to_hidden[i], to_hidden[i]);
      best_kernels().add_to_rows(to_table[0], rows, in[i], hidden[i]);
      for (int k = 0; k < rows.count; ++k) to_bias[0][rows.indices[k]] += in[i][k];
    });
    return {table_gradient, bias_gradient, hidden_gradient, Tensor(), Tensor()};
  }
};

Tensor first_layer(const Tensor& table, const Tensor& bias, const Lists& on, ForwardPath path) {
  if (path == ForwardPath::kSparse) return SumRows::apply(table, bias, on.indices, on.counts);
  const Tensor inputs = torch::zeros({on.counts.size(0), table.size(0)})
                            .scatter_add(1, on.safe_indices(), on.in_use().to(torch::kFloat));
  return torch::addmm(bias, inputs, table);
}

Tensor legal_logits(const Tensor& table, const Tensor& bias, const Tensor& hidden,
                    const Lists& legal, ForwardPath path) {
  if (path == ForwardPath::kSparse) {
    return DotRows::apply(table, bias, hidden, legal.indices, legal.counts);
  }
  return torch::linear(hidden, table, bias)
      .gather(1, legal.safe_indices())
      .masked_fill(~legal.in_use(), kUnusedLogit);
}

}  // namespace

NetOutput forward(const std::vector<Tensor>& parameters, const PositionBatch& batch,
                  ForwardPath path) {
  const Lists on =
      Lists::view(batch.feature_lists, batch.feature_stride, batch.feature_counts, batch.size);
  const Lists legal =
      Lists::view(batch.action_lists, batch.action_stride, batch.action_counts, batch.size);
  const size_t heads = parameters.size() - 4;

  Tensor hidden = first_layer(parameters[0], parameters[1], on, path).relu_();
  for (size_t i = 2; i < heads; i += 2) {
    hidden = torch::addmm(parameters[i + 1], hidden, parameters[i]).relu_();
  }
  return {legal_logits(parameters[heads], parameters[heads + 1], hidden, legal, path),
          torch::linear(hidden, parameters[heads + 2], parameters[heads + 3])};
}

}  // namespace stonezero
