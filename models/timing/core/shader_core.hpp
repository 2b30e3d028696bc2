#pragma once

#include <array>
#include <vector>

#include "models/timing/base/channel.hpp"
#include "models/timing/core/pipes.hpp"
#include "models/timing/messages.hpp"

namespace tilesim::timing {

/// Runs vertex, fragment and compute warps alike. Warps take slots as they launch, move in groups
/// between the pipes and the texture and load/store units, and retire in order. While one group
/// waits the others issue, and that alone hides latency. There is no instruction cache.
class ShaderCore final : public Unit {
 public:
  /// The core never waits to send a request and the units never wait to reply, since a waiting
  /// group stays in its slots. So those channels must hold `most_groups` items.
  struct Ports {
    Channel<ShaderTask>& tasks;               ///< Of tiles and dispatches.
    Channel<ShaderTask>& vertex_tasks;        ///< The two are served in order of arrival.
    std::array<Channel<Shaded>*, 3> outputs;  ///< By ShaderKind.
    Channel<AccessRequest>& texture_requests;
    Channel<uint32_t>& texture_replies;
    Channel<AccessRequest>& memory_requests;
    Channel<uint32_t>& memory_replies;
  };

  static uint32_t most_groups(const GpuParams& params);

  ShaderCore(const sc_core::sc_module_name& name, Chip& chip, const Ports& ports);

 private:
  static constexpr uint32_t kMostGroupWarps = 8;

  /// What a launch holds until it retires.
  struct Room {
    uint32_t slots = 0;
    uint32_t shared_bytes = 0;
  };

  /// Kept in the first group of a workgroup.
  struct Barrier {
    uint32_t groups = 0;
    uint32_t running = 0;
    uint32_t arrived = 0;
  };

  struct Group {
    Cycle done = kNever;  ///< When it finished; once it has retired, when it did that.
    Room room;
    Channel<Shaded>* output = nullptr;
    Shaded result;
    Epoch epoch = 0;
    uint32_t tile = 0;
    uint32_t awaited_replies = 0;
    uint32_t leader = 0;
    Barrier barrier;
    uint32_t warp_count = 0;
    std::array<WarpState, kMostGroupWarps> warps;
  };

  // shader_core.cpp
  void step() override;
  void resume(Channel<uint32_t>& replies, Cycle time, Wait waited_for);
  void issue(uint32_t number, Cycle ready, Wait waited_for);
  void meet(const Group& member, bool finished);
  void retire();

  // shader_launch.cpp
  bool choose_input(Merge& merge);
  void offer_launch(Merge& merge);
  void form_launch(const ShaderTask& task);
  /// Returns the slots that it needs.
  uint32_t form_group(const ShaderTask& task);
  bool make_room();
  void launch(Cycle time);

  Group& group(uint32_t number) { return groups_[number & group_mask_]; }

  enum Source : uint32_t {
    kTextureReply,
    kMemoryReply,
    kBarrierRelease,
    kTask,
    kVertexTask,
    kLaunch
  };

  Ports ports_;
  ShaderParams params_;
  Pipes pipes_{*this};
  Stage retirement_{*this, {"retire", "a core's warp retirement", {Wait::kOutput}}};
  Channel<uint32_t> released_;  ///< Groups that leave a barrier.
  Cycle last_access_ = 0;       ///< Groups reach their accesses and barriers in the order of issue.
  uint32_t textures_awaited_ = 0;
  uint32_t accesses_awaited_ = 0;

  // Groups are numbered as they are formed. Each of these four counts trails the one before it.
  std::vector<Group> groups_;
  uint32_t group_mask_;
  uint32_t formed_ = 0;
  uint32_t launched_ = 0;
  uint32_t retired_ = 0;
  uint32_t reclaimed_ = 0;

  Room capacity_;
  Room free_;
  Cycle free_since_ = 0;
  Room needed_;  ///< By the groups that are formed but not launched.
  Channel<ShaderTask>* input_ = nullptr;
  uint32_t warps_formed_ = 0;  ///< Of the task at the front of the queue.

  std::array<uint64_t, 3> warps_{};
  std::array<uint64_t, 3> invocations_{};
  uint64_t footprints_ = 0;
  uint64_t footprint_lines_ = 0;
  uint64_t split_footprints_ = 0;
  uint64_t straddling_footprints_ = 0;
};

}  // namespace tilesim::timing
