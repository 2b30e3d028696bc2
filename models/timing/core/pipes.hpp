#pragma once

#include "models/functional/work.hpp"
#include "models/timing/base/unit.hpp"

namespace tilesim::timing {

/// Warp instructions of each class.
struct InstructionCounts {
  uint64_t fma = 0, half = 0, simple = 0, special = 0, varying = 0, local = 0;
  uint64_t half_pairs = 0, branches = 0;

  void add(const InstructionMix& mix) {
    fma += mix.arithmetic;
    half += mix.half;
    simple += mix.simple;
    special += mix.special;
    varying += mix.varying;
    local += mix.local;
    half_pairs += mix.half_pairs;
    branches += mix.branches;
  }
};

/// A core's execution pipes, which serve groups of warps first come, first served. The pipes work
/// side by side on one group, so the fullest sets its time. The interpolator keeps its own pace.
class Pipes {
 public:
  explicit Pipes(Unit& core);

  /// Issues a group that was ready at `ready`, and returns when its results are. They take at least
  /// a latency for each link of its longest `chain`, while other groups fill the gaps.
  Cycle issue(const InstructionCounts& counts, uint32_t warps, Cycle chain, Cycle ready,
              Wait waited_for) {
    arithmetic_.wait_until(ready, waited_for);
    arithmetic_.work(std::max<Cycle>(warps, Rate::round_up(fullest_pipe(counts))));
    interpolator_.wait_until(ready, Wait::kIdle);
    interpolator_.work(varying_.cycles(counts.varying));
    count(counts);
    const Cycle issued = std::max(arithmetic_.now(), counts.varying != 0 ? interpolator_.now() : 0);
    return std::max(issued + latency_, ready + chain * latency_);
  }

  Cycle busy_until() const { return arithmetic_.now(); }
  Cycle latency() const { return latency_; }

 private:
  uint64_t fullest_pipe(const InstructionCounts& counts) const {
    const uint64_t halves = counts.half - (half_pairs_ ? counts.half_pairs : 0);
    const uint64_t multiply = fma_.exact(counts.fma) + half_.exact(halves);
    const uint64_t special = special_.exact(counts.special);
    uint64_t simple = simple_.exact(counts.simple) + branch_.exact(counts.branches);
    if (sharing_ == PipeSharing::kTwo) simple += special;
    if (sharing_ == PipeSharing::kOne) simple += multiply + simple_.exact(counts.special);
    const uint64_t alone = std::min(multiply, simple) / 100 * unpaired_percent_;
    return std::max({std::max(multiply, simple) + alone, special, local_.exact(counts.local)});
  }

  void count(const InstructionCounts& counts) {
    operations_.fma += counts.fma * lanes_;
    operations_.half += counts.half * lanes_;
    operations_.simple += (counts.simple + counts.branches) * lanes_;
    operations_.special += counts.special * lanes_;
    operations_.varying += counts.varying * lanes_;
    operations_.local += counts.local * lanes_;
  }

  Stage arithmetic_;
  Stage interpolator_;
  uint32_t lanes_;
  Rate fma_, half_, simple_, special_, local_, varying_, branch_;
  PipeSharing sharing_;
  uint32_t unpaired_percent_;
  bool half_pairs_;
  Cycle latency_;
  InstructionCounts operations_;
};

}  // namespace tilesim::timing
