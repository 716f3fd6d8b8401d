#include "search/gumbel/search_all.h"

#include <algorithm>

#include "core/thread_pool.h"

namespace stonezero {

void search_all(const GameEncoding& game, StateSpan roots, const GumbelConfig& config,
                uint64_t seed, const EvaluatorFactory& make_evaluator, int threads,
                const std::atomic<bool>& stop, const VerdictArrays& out) {
  const size_t actions = game.info().actions;
  std::atomic<size_t> next = 0;
  ThreadPool(threads).run(threads, [&](int /*thread*/) {
    const auto evaluator = make_evaluator();
    GumbelSearch search(game, config);
    for (size_t first = 0; (first = next.fetch_add(config.batch)) < roots.size();) {
      const auto batch = roots.subspan(first, std::min(config.batch, roots.size() - first));
      std::vector<Random> randoms(batch.size());
      for (size_t i = 0; i < batch.size(); ++i) randoms[i] = Random(substream(seed, first + i));
      if (!search.run(batch, randoms, *evaluator, stop)) return;

      for (size_t i = 0; i < batch.size(); ++i) {
        const GumbelSearch::Verdict verdict = search.verdict(i);
        out.action[first + i] = verdict.action;
        out.value[first + i] = verdict.value.score;
        float* policy = &out.policy[(first + i) * actions];
        std::fill_n(policy, actions, 0.0F);
        for (size_t k = 0; k < verdict.actions.size(); ++k) {
          policy[verdict.actions[k]] = verdict.policy[k];
        }
      }
    }
  });
}

}  // namespace stonezero
