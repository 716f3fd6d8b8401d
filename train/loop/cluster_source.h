#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/os/subprocess.h"
#include "selfplay/source.h"

namespace stonezero {

struct ClusterPlace {
  std::string address;              // a Dask scheduler's, or local:N
  std::vector<std::string> driver;  // the command that starts stonezero._cluster for it

  bool remote() const { return !address.empty() && !address.starts_with("local:"); }
};

// Shards from a Dask cluster, through a Python process that is its client; _cluster/link.py has the
// messages. Each shard is ordered `staleness` shards before it is needed, with the net of that
// moment. So workers play on through a checkpoint, and their timing changes no result.
class ClusterSource final : public ShardSource {
 public:
  // Throws an InputError for a bad address, and a RunError if the scheduler cannot be reached.
  ClusterSource(SelfPlayPlan plan, const ClusterPlace& place, int staleness,
                const std::atomic<bool>& stop);

  void wait_until_ready(const std::atomic<bool>& stop) override;
  void order(const ShardOrder& order, const std::atomic<bool>& stop) override;
  Delivery take(const std::atomic<bool>& stop) override;

 private:
  struct Message;

  void send(int64_t number, const ShardOrder& order, const std::atomic<bool>& stop);
  // Passes notes on until a message of this kind comes. Empty if `stop` came first.
  std::optional<Message> receive(std::string_view kind, const std::atomic<bool>& stop);
  Shard join(const Message& message) const;

  SelfPlayPlan plan_;
  std::string setup_;  // until the first order has taken it
  size_t staleness_;
  Subprocess driver_;
  std::deque<ShardOrder> orders_;  // that are not yet taken, oldest first
  std::deque<int> versions_;       // of the nets that play those, and the `staleness` after them
};

}  // namespace stonezero
