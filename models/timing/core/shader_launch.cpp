#include "models/base/error.hpp"
#include "models/timing/core/shader_core.hpp"

#include "models/functional/limits.hpp"

namespace tilesim::timing {

/// Returns false, and leaves the choice to `merge`, unless only one kind of task can come next.
bool ShaderCore::choose_input(Merge& merge) {
  const bool vertices = chip().vertices_to_come || !ports_.vertex_tasks.empty();
  if (!vertices && !ports_.tasks.empty()) input_ = &ports_.tasks;
  if (!chip().fragments_to_come && !ports_.vertex_tasks.empty()) input_ = &ports_.vertex_tasks;
  if (input_ != nullptr) return true;
  ports_.tasks.watch(*this, now());
  ports_.vertex_tasks.watch(*this, now());
  if (chip().fragments_to_come) merge.offer(kTask, ports_.tasks);
  if (vertices) merge.offer(kVertexTask, ports_.vertex_tasks);
  return false;
}

void ShaderCore::offer_launch(Merge& merge) {
  if (input_ == nullptr && !choose_input(merge)) return;
  if (formed_ == launched_) form_launch(input_->front());
  if (make_room()) {
    merge.offer(kLaunch, std::max(input_->arrival(), free_since_));
  } else if (group(retired_).done != kNever) {
    // Room will come when the next unit takes something, which it may do at any time.
    merge.expect(std::max(now(), retirement_.now()) + 1);
  }
}

/// A launch is one group, or all the groups of a workgroup. One that needs more than the whole core
/// has the core to itself, and pays nothing for spilling.
void ShaderCore::form_launch(const ShaderTask& task) {
  const bool is_workgroup = task.kind == ShaderKind::kCompute;
  if (is_workgroup && task.warp_count > most_groups(chip().params)) {
    refuse("a workgroup of more than {} invocations", kMaxWorkgroupInvocations);
  }
  uint32_t slots = 0;
  do slots += form_group(task);
  while (is_workgroup && warps_formed_ != task.warp_count);
  Group* last = &group(formed_ - 1);
  const Room room{std::clamp(slots, 1U, capacity_.slots),
                  std::min(task.shared_bytes, capacity_.shared_bytes)};
  needed_ = room;
  last->room = room;
  group(launched_).barrier = {formed_ - launched_, formed_ - launched_, 0};

  const bool ends_task = warps_formed_ == task.warp_count;
  last->result.batch = task.batch;
  last->result.draw = task.draw;
  last->result.last = ends_task && task.last;
  const bool in_tile = task.tile != Breakdown::kNone;
  if (in_tile || (is_workgroup ? task.last : ends_task)) {
    last->output = ports_.outputs[static_cast<size_t>(in_tile ? ShaderKind::kFragment : task.kind)];
  }
  // A tile's slices share one ShaderWork.
  if (ends_task && (task.last || !in_tile)) {
    footprints_ += task.work->footprints;
    footprint_lines_ += task.work->footprint_lines;
    split_footprints_ += task.work->split_footprints;
    straddling_footprints_ += task.work->straddling_footprints;
  }
}

/// A group stops short of taking half the core, so that there is another to issue while it waits.
uint32_t ShaderCore::form_group(const ShaderTask& task) {
  const ShaderWork& work = *task.work;
  const Warp* warps = work.warps.data() + task.first_warp + warps_formed_;
  const uint32_t most = std::min(task.warp_count - warps_formed_, params_.warp_group);
  Group& formed = group(formed_++);
  Shaded result;
  uint32_t count = 0;
  uint32_t slots = 0;
  uint32_t lanes = 0;
  for (; count != most; ++count) {
    const Warp& warp = warps[count];
    const uint32_t weight = warp.registers <= params_.registers
                                ? 1
                                : divide_up<uint32_t>(warp.registers, params_.registers);
    if (count != 0 && 2 * (slots + weight) > capacity_.slots) break;
    slots += weight;
    lanes += warp.lanes;
    result.depth_quads += warp.depth_quads;
    result.write_quads += warp.write_quads;
    result.blend_quads += warp.blend_quads;
    result.samples = warp.samples;
    const WarpStep* steps = work.steps.data() + warp.first_step;
    formed.warps[count] = {steps, steps + warp.step_count, work.lines.data() + warp.first_line};
  }
  formed.done = kNever;
  formed.room = {};
  formed.output = nullptr;
  formed.result = result;
  formed.epoch = task.epoch;
  formed.tile = task.tile;
  formed.leader = launched_;
  formed.warp_count = count;

  warps_formed_ += count;
  warps_[static_cast<size_t>(task.kind)] += count;
  invocations_[static_cast<size_t>(task.kind)] += lanes;
  return slots;
}

/// Takes back the room of as few retired groups as the launch needs, oldest first.
bool ShaderCore::make_room() {
  while (free_.slots < needed_.slots || free_.shared_bytes < needed_.shared_bytes) {
    if (reclaimed_ == retired_) return false;
    const Group& oldest = group(reclaimed_++);
    free_.slots += oldest.room.slots;
    free_.shared_bytes += oldest.room.shared_bytes;
    free_since_ = oldest.done;
  }
  return true;
}

void ShaderCore::launch(Cycle time) {
  free_.slots -= needed_.slots;
  free_.shared_bytes -= needed_.shared_bytes;
  const Wait waited_for = free_since_ > input_->arrival() ? Wait::kWarps : Wait::kIdle;
  while (launched_ != formed_) issue(launched_++, time, waited_for);
  if (warps_formed_ == input_->front().warp_count) {
    // The task's inputs stay in the queue until its last warps have read them.
    input_->take(pipes_.busy_until() + pipes_.latency());
    warps_formed_ = 0;
    input_ = nullptr;
  }
}

}  // namespace tilesim::timing
