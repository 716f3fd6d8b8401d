#include "train/store/model_guard.h"

#include <algorithm>
#include <cmath>

#include "core/log.h"
#include "formats/module_file.h"
#include "train/run_files.h"
#include "train/store/metrics_log.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

// Another compiler may round differently as it folds a residual net. A chances head is left out,
// since a kill may come between a calibrated checkpoint and its model.
bool same_weights(const Net& a, const Net& b) {
  const auto close = [](float x, float y) { return std::abs(x - y) <= 1e-5F * std::abs(x); };
  const size_t count = a.shape.with_chances_head(false).tensors(a.form).size();
  return a.shape.text() == b.shape.text() &&
         std::ranges::equal(
             std::span(a.tensors).first(count), std::span(b.tensors).first(count),
             [&](const auto& x, const auto& y) { return std::ranges::equal(x, y, close); });
}

// Throws an InputError if the file cannot be read.
bool is_model_of(const fs::path& path, const Checkpoint& checkpoint) {
  if (!checkpoint.module) return same_weights(*load_model(path).net, *checkpoint.model.net);
  const std::string bytes = read_file(path, kMaxModuleBytes);
  return read_stored(kModuleFormat, bytes, checkpoint.model.game.get()).field("checksum") ==
         read_safetensors(checkpoint.module->weights).metadata["checksum"];
}

void set_aside(const fs::path& model, std::string_view reason) {
  fs::path aside;
  for (int number = 1; aside.empty() || fs::exists(aside); ++number) {
    aside = model.parent_path() / formatted("{}{}.safetensors", kRunKeptModelPrefix, number);
  }
  fs::rename(model, aside);
  warn(formatted("{} {}; it is kept as {}", model.string(), reason, aside.string()));
}

}  // namespace

void protect_model(const fs::path& run, const Checkpoint& start, const CheckpointStore& store) {
  const fs::path path = run / kRunModelName;
  if (!fs::exists(path)) return;
  try {
    if (is_model_of(path, start)) return;
  } catch (const InputError&) {
    set_aside(path, "cannot be read, so it is made again from the checkpoint");
    return;
  }

  // A kill may come between a checkpoint and its model.
  const std::vector<int64_t> stored = store.iterations();
  const auto place = std::ranges::lower_bound(stored, start.iteration);
  const bool oldest = place == stored.begin();
  const auto before = oldest ? std::nullopt : store.find(*(place - 1));
  if (before && is_model_of(path, *before)) return;

  // The checkpoint after this one is damaged, or it alone of the folder's two is gone.
  const bool went_back = !stored.empty() && stored.back() > start.iteration;
  const int logged = last_logged_iteration(run);
  if (went_back || logged == start.iteration + 1 || (oldest && logged > start.iteration)) {
    set_aside(path, "is newer than the checkpoint that the run goes on from");
    return;
  }
  throw InputError(
      "{}: no checkpoint continues this model, and resuming from iteration {} would replace it; "
      "move it out of the folder first, or start a new run from it with --from",
      path.string(), start.iteration);
}

}  // namespace stonezero
