#include "models/functional/shader/machine.hpp"

#include "models/functional/simd/kernels.hpp"

namespace tilesim {

Machine::Machine(const RenderParams& params)
    : most_steps(params.shader_steps),
      recorder(params.warp_width),
      line_bits(std::countr_zero(params.line_bytes)) {}

void Machine::load(const BoundShader& bound) {
  if (shader == &bound) return;
  shader = &bound;
  const size_t bytes = size_t{bound.program->host_registers} * kBatchLanes * sizeof(uint32_t);
  if (registers.size() < bytes) registers = Storage(bytes);
  kernels().broadcast(bound.uniforms, at(shader::kFirstUniformRegister));
}

void Machine::launch(const shader::Routine& code, LaneMask lanes, LaneMask real) {
  routine = &code;
  if (waiting.size() < code.blocks.size()) waiting.resize(code.blocks.size());
  waiting[0] = launched = lanes;
  block = 0;
  steps = 0;
  live = real;
}

bool Machine::run() { return kernels().run(*this); }

}  // namespace tilesim
