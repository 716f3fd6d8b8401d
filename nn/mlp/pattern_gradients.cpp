#include "nn/mlp/pattern_gradients.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stonezero {

PatternGradients::PatternGradients(Patterns patterns, const float* table, int width)
    : patterns_(std::move(patterns)), table_(table), width_(width), zeros_(width) {}

void PatternGradients::resize(size_t samples) {
  if (samples == on_.counts.size()) return;
  on_ = NumberLists(patterns_.most_on(), samples);
  slopes_ = Buffer<float>(samples * width_);
}

void PatternGradients::add(size_t sample, std::span<const Feature> features, float* sums) {
  uint16_t* list = &on_.numbers[sample * on_.stride];
  const int count = patterns_.list(features, list);
  on_.counts[sample] = static_cast<uint16_t>(count);
  kernels_->sum_rows(table_, {list, count, width_}, nullptr, sums, sums);
}

void PatternGradients::set_slope(size_t sample, const float* slope) {
  std::copy_n(slope, width_, &slopes_[sample * width_]);
}

// A counting sort of the samples' lists.
PatternGradients::Touched PatternGradients::touched(int share, int shares) const {
  const uint32_t first = int64_t{patterns_.rows()} * share / shares;
  const uint32_t size = (int64_t{patterns_.rows()} * (share + 1) / shares) - first;
  // Every share reads all the lists, so that is done once, and with no branch.
  std::vector<uint32_t> uses(std::accumulate(on_.counts.begin(), on_.counts.end(), size_t{1}));
  size_t used = 0;
  for (uint32_t sample = 0; sample < on_.counts.size(); ++sample) {
    for (const uint16_t row : on_[sample]) {
      const uint32_t place = row - first;
      uses[used] = (place << 16) | sample;
      used += place < size ? 1 : 0;
    }
  }
  uses.resize(used);
  std::vector<uint32_t> next(size);
  for (const uint32_t use : uses) ++next[use >> 16];
  Touched touched = {{}, {0}, {}};
  for (uint32_t place = 0; place < size; ++place) {
    if (next[place] == 0) continue;
    const uint32_t start = touched.starts.back();
    touched.rows.push_back(first + place);
    touched.starts.push_back(start + std::exchange(next[place], start));
  }
  touched.samples.resize(touched.starts.back());
  for (const uint32_t use : uses) touched.samples[next[use >> 16]++] = static_cast<uint16_t>(use);
  return touched;
}

void PatternGradients::sum(const Touched& touched, size_t index, float* gradient) const {
  const uint32_t start = touched.starts[index];
  const auto count = static_cast<int>(touched.starts[index + 1] - start);
  kernels_->sum_rows(slopes_.data(), {&touched.samples[start], count, width_}, nullptr,
                     zeros_.data(), gradient);
}

}  // namespace stonezero
