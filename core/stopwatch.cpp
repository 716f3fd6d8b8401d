#include "core/stopwatch.h"

#include <atomic>
#include <chrono>
#include <mutex>

#include "core/ticker.h"

namespace stonezero {
namespace {

constexpr std::chrono::milliseconds kBeat(25);

struct Pulse {
  std::mutex mutex;  // held to change the rest
  std::atomic<int> watches = 0;
  std::atomic<double> last_beat = 0;
  std::atomic<double> suspended = 0;  // in all
};

Pulse pulse;

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool missed_beats(double now) {
  return pulse.watches > 0 && now - pulse.last_beat > SuspensionWatch::kShortestSeconds;
}

void beat(int more_watches = 0) {
  const std::scoped_lock lock(pulse.mutex);
  const double now = steady_seconds();
  if (missed_beats(now)) {
    const double awake = std::chrono::duration<double>(kBeat).count();  // at most
    pulse.suspended = pulse.suspended + (now - pulse.last_beat - awake);
  }
  pulse.last_beat = now;
  pulse.watches += more_watches;
}

}  // namespace

double awake_seconds() {
  while (true) {
    const double suspended = pulse.suspended;
    const double now = steady_seconds();
    if (missed_beats(now)) {
      beat();  // this thread woke before the watch's did
    } else if (suspended == pulse.suspended) {
      return now - suspended;
    }
  }
}

SuspensionWatch::SuspensionWatch() : ticker_(std::make_unique<Ticker>(kBeat, [] { beat(); })) {
  beat(1);
}

SuspensionWatch::~SuspensionWatch() { beat(-1); }

}  // namespace stonezero
