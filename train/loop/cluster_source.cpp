#include "train/loop/cluster_source.h"

#include <utility>

#include "core/error.h"
#include "core/json.h"
#include "core/log.h"
#include "selfplay/part.h"

namespace stonezero {
namespace {

constexpr int kSecondsToClose = 10;  // a local cluster's workers must end first
constexpr int kPollMilliseconds = 20;

}  // namespace

struct ClusterSource::Message {
  Json header;
  std::vector<std::string> blocks;
};

ClusterSource::ClusterSource(SelfPlayPlan plan, const ClusterPlace& place, int staleness,
                             const std::atomic<bool>& stop)
    : plan_(std::move(plan)),
      setup_(part_setup(plan_)),
      staleness_(staleness),
      driver_(place.driver, kSecondsToClose) {
  receive("connected", stop);
}

void ClusterSource::wait_until_ready(const std::atomic<bool>& stop) { receive("ready", stop); }

void ClusterSource::order(const ShardOrder& order, const std::atomic<bool>& stop) {
  orders_.push_back(order);
  while (versions_.size() < orders_.size() + staleness_) {
    send(orders_.front().number + std::ssize(versions_), order, stop);
  }
}

Delivery ClusterSource::take(const std::atomic<bool>& stop) {
  const ShardOrder order = orders_.front();
  orders_.pop_front();
  const std::optional<Message> message = receive("shard", stop);
  if (!message) return {};
  if (const auto number = message->header.at("number").get<int64_t>(); number != order.number) {
    throw RunError("the cluster sent shard {}, not {}", number, order.number);
  }
  const int version = versions_.front();
  versions_.pop_front();
  return {join(*message), order.version - version, message->header.at("workers").get<int>()};
}

void ClusterSource::send(int64_t number, const ShardOrder& order, const std::atomic<bool>& stop) {
  const bool known = !versions_.empty() && versions_.back() == order.version;
  const std::string model = known ? "" : encode_model({plan_.game, order.net});
  const std::string setup = std::exchange(setup_, "");
  const Json header = {{"number", number},
                       {"version", order.version},
                       {"games", plan_.config.games},
                       {"settings", part_settings(plan_, number)},
                       {"sizes", Json::array({setup.size(), model.size()})}};
  driver_.write(json_text(header) + "\n" + setup + model, stop);
  versions_.push_back(order.version);
}

std::optional<ClusterSource::Message> ClusterSource::receive(std::string_view kind,
                                                             const std::atomic<bool>& stop) {
  while (!stop) {
    const auto line = driver_.read_line(kPollMilliseconds);
    if (!line && driver_.gone()) throw RunError("the cluster's Python client ended unexpectedly");
    if (!line) continue;
    Message message = {Json::parse(*line, nullptr, /*allow_exceptions=*/false), {}};
    if (!message.header.is_object()) {
      throw RunError("Python printed {} as it started; it must print nothing", quote(*line));
    }
    for (const Json& size : message.header.at("sizes")) {
      auto block = driver_.read(size.get<size_t>(), stop);
      if (block) message.blocks.push_back(std::move(*block));
    }
    if (message.blocks.size() < message.header.at("sizes").size()) continue;  // stopped, or gone

    const auto given = message.header.at("kind").get<std::string>();
    if (given == kind) return message;
    const std::string text = message.header.value("text", "");
    if (given == "note") log_at(LogLevel::kNote, text);
    if (given == "warning") warn(text);
    if (given == "refusal") throw InputError(text);
    if (given == "failure") throw RunError(text);
  }
  return std::nullopt;
}

// Decoding replays every game under the rules, so what a worker sends is checked in full.
Shard ClusterSource::join(const Message& message) const {
  try {
    std::deque<Shard> parts;
    std::vector<const Shard*> list;
    for (const std::string& block : message.blocks) {
      StoredShard part = decode_part(block);
      if (part.game->id() != plan_.game->id()) {
        throw InputError("it is of another game or other rules");
      }
      list.push_back(&parts.emplace_back(std::move(part.shard)));
    }
    Shard shard = join_shards(list);
    if (shard.stats.games == plan_.config.games) return shard;
    throw InputError("it has {} games, not {}", shard.stats.games, plan_.config.games);
  } catch (const InputError& error) {
    throw RunError("the cluster sent a bad shard: {}", error.what());
  }
}

}  // namespace stonezero
