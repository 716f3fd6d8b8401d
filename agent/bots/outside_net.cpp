#include "agent/bots/outside_net.h"

#include <condition_variable>
#include <future>
#include <mutex>

#include "agent/bots/net_agent.h"

namespace stonezero {
namespace {

constexpr size_t kMostSearches = 256;  // at once
constexpr size_t kMostSearchMegabytes = 1024;

// Searches on their own threads, whose leaves the caller's thread evaluates together. A batch goes
// once every search is waiting, in their order, so it never depends on timing.
class LeafBatcher {
 public:
  explicit LeafBatcher(size_t searches) : requests_(searches), searching_(searches) {}

  void ask(size_t search, const Request& request) {
    std::unique_lock lock(mutex_);
    requests_[search] = &request;
    if (--searching_ == 0) all_waiting_.notify_one();
    answered_.wait(lock, [&] { return requests_[search] == nullptr || abandoned_; });
    if (abandoned_) throw RunError("the search was abandoned");
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    if (--searching_ == 0) all_waiting_.notify_one();
  }

  // Returns when all have left.
  void serve(const OutsideNet::Answer& answer) {
    while (true) {
      std::unique_lock lock(mutex_);
      all_waiting_.wait(lock, [this] { return searching_ == 0; });
      std::vector<Request> batch;
      for (const Request* request : requests_) {
        if (request != nullptr) batch.push_back(*request);
      }
      if (batch.empty()) return;
      answer(batch);
      std::ranges::fill(requests_, nullptr);
      searching_ = batch.size();
      lock.unlock();
      answered_.notify_all();
    }
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    answered_.notify_all();
  }

 private:
  std::mutex mutex_;  // guards the rest
  std::condition_variable all_waiting_;
  std::condition_variable answered_;
  std::vector<const Request*> requests_;
  size_t searching_;
  bool abandoned_ = false;
};

class BatchedEvaluator final : public Evaluator {
 public:
  BatchedEvaluator(LeafBatcher& batcher, size_t search) : batcher_(&batcher), search_(search) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    batcher_->ask(search_, {&batch, rows, &out});
  }

 private:
  LeafBatcher* batcher_;
  size_t search_;
};

// Each search has a new graph, since the net may have changed. A small one is quick to make.
size_t megabytes_for(const Game& game, const Budget& budget) {
  constexpr double kNodesPerMillisecond = 200;  // more than such a net can evaluate
  constexpr int kWidestUsualNode = 1024;
  const double nodes = std::min(static_cast<double>(budget.nodes),
                                kNodesPerMillisecond * static_cast<double>(budget.milliseconds));
  const size_t node =
      Graph::node_bytes(game.info(), std::min(game.info().max_legal, kWidestUsualNode));
  const double needed = 2 * nodes * static_cast<double>(node) / (1 << 20);
  return static_cast<size_t>(std::min<double>(2 + needed, Agent::kDefaultMegabytes));
}

Analysis think_with(const std::shared_ptr<const Game>& game, const EvaluatorFactory& evaluators,
                    const State& state, uint64_t seed, const Budget& budget) {
  NetAgent agent(game, evaluators, ChanceSource::kValue,
                 static_cast<int64_t>(megabytes_for(*game, budget)));
  agent.new_game(seed);
  Analysis analysis = agent.think(state, budget);
  agent.foretell(analysis);
  return analysis;
}

void choose_together(const std::shared_ptr<const Game>& game, const OutsideNet::Answer& answer,
                     StateSpan states, const uint64_t* seeds, const Budget& budget,
                     Action* actions) {
  LeafBatcher batcher(states.size());
  const auto search = [&](size_t row) {
    const auto evaluators = [&] { return std::make_unique<BatchedEvaluator>(batcher, row); };
    const std::shared_ptr<void> leaving(nullptr, [&](void* /*none*/) { batcher.leave(); });
    actions[row] = think_with(game, evaluators, states[row], seeds[row], budget).best();
  };
  std::vector<std::future<void>> searches(states.size());  // their destructors wait
  try {
    for (size_t row = 0; row < states.size(); ++row) {
      searches[row] = std::async(std::launch::async, search, row);
    }
    batcher.serve(answer);
  } catch (...) {
    batcher.abandon();
    throw;
  }
  for (std::future<void>& each : searches) each.get();
}

}  // namespace

Analysis OutsideNet::think(const std::shared_ptr<const Game>& game, const State& state,
                           uint64_t seed, const Budget& budget) const {
  return think_with(game, copies_of(*this), state, seed, budget);
}

std::vector<Action> OutsideNet::choose(const std::shared_ptr<const Game>& game, StateSpan states,
                                       std::span<const uint64_t> seeds,
                                       const Budget& budget) const {
  // Searches that are timed would share their time.
  const bool timed = budget.milliseconds != Budget::kUnlimited;
  const size_t most =
      timed ? 1 : std::min(kMostSearches, kMostSearchMegabytes / megabytes_for(*game, budget));
  std::vector<Action> actions(states.size());
  for (size_t first = 0; first < states.size(); first += most) {
    const StateSpan some = states.subspan(first, std::min(most, states.size() - first));
    if (some.size() > 1) {
      choose_together(game, answer_, some, &seeds[first], budget, &actions[first]);
    } else {
      actions[first] = think(game, some[0], seeds[first], budget).best();
    }
  }
  return actions;
}

}  // namespace stonezero
