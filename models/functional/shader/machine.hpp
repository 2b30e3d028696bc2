#pragma once

#include "models/functional/memory/texture.hpp"
#include "models/functional/shader/program.hpp"
#include "models/functional/shader/warp_recorder.hpp"

namespace tilesim {

struct TileState;

/// One element of a resource.
struct Binding {
  BufferSpan buffer;
  const Texture* texture = nullptr;
  const Sampler* sampler = nullptr;
};

/// A program with one draw's or dispatch's resources, and its preamble's results.
struct BoundShader {
  const shader::Program* program = nullptr;
  std::span<const Binding> bindings;
  std::span<const uint32_t> uniforms;
  std::span<const Line> uniform_lines;
  std::span<const Surface* const> surfaces;  ///< Of the images that it can read.
};

/// The state of one batch of invocations.
struct Machine {
  explicit Machine(const RenderParams& params);

  /// Fills the uniform registers, unless they hold this shader's already.
  void load(const BoundShader& bound);
  /// To be called before a BoundShader's memory is used for another.
  void unload() { shader = nullptr; }
  /// Readies `lanes` to run from the start. Those not in `real` are helper lanes.
  void launch(const shader::Routine& code, LaneMask lanes, LaneMask real);
  /// Returns false if it stopped at a barrier, from where it can run again.
  bool run();

  [[nodiscard]] uint32_t* at(shader::Register index) const { return registers.words() + index; }
  void fill(shader::Register index, uint32_t value) const {
    std::fill_n(at(index), kBatchLanes, value);
  }

  const BoundShader* shader = nullptr;
  const shader::Routine* routine = nullptr;
  Storage registers;
  std::vector<LaneMask> waiting;  ///< The lanes that will run each block.
  uint32_t block = 0;
  uint32_t steps = 0;
  uint32_t most_steps;
  LaneMask launched = 0;
  LaneMask live = 0;  ///< Neither helpers nor discarded.
  WarpRecorder recorder;
  uint32_t line_bits;
  BufferSpan shared_memory;
  const TileState* tile = nullptr;
  Scratch<Line>* uniform_lines = nullptr;  ///< Set while a preamble runs.
};

}  // namespace tilesim
