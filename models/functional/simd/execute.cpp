#include <hwy/highway.h>
// Needs highway.h first.
#include <hwy/contrib/math/math-inl.h>

#include <utility>

#include "models/base/error.hpp"
#include "models/functional/simd/entry_points.hpp"
#include "models/functional/simd/math.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

using shader::Code;
using shader::Op;

/// Runs one instruction over the first `kLanes` lanes of its registers.
template <uint32_t kLanes>
struct Alu {
  uint32_t* registers;
  const Code& code;

  template <class Function>
  HWY_INLINE void each(const Function& function) const {
    uint32_t* result = registers + code.result;
    const uint32_t* a = registers + code.operands[0];
    const uint32_t* b = registers + code.operands[1];
    const uint32_t* c = registers + code.operands[2];
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < kLanes; lane += kWidth) {
      store(function(load_f(a + lane), load_f(b + lane), load_f(c + lane)), result + lane);
    }
  }

  /// `function` also takes what rounds to the instruction's precision.
  template <class Function>
  HWY_INLINE void rounded(const Function& function) const {
    if (code.half) {
      each([&](F a, F b, F c) { return round_half(function(a, b, c, round_half)); });
    } else {
      each([&](F a, F b, F c) { return function(a, b, c, [](F x) { return x; }); });
    }
  }

  /// For instructions that are too long to inline into the loop that dispatches them.
  template <class Function>
  HWY_NOINLINE void slow(const Function& function) const {
    for (uint32_t lane = 0; lane < kLanes; lane += kWidth) {
      const F value = function(load_f(registers + code.operands[0] + lane));
      store(code.half ? round_half(value) : value, registers + code.result + lane);
    }
  }

  template <class Function>
  HWY_NOINLINE void scalar(const Function& function) const {
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      registers[code.result + lane] =
          function(registers[code.operands[0] + lane], registers[code.operands[1] + lane]);
    }
  }
};

HWY_INLINE I truth(M mask) { return hn::VecFromMask(kI, mask); }
HWY_INLINE I count_of(F count) { return as_i(count) & whole(31); }

uint32_t reverse_bits(uint32_t value) {
  uint32_t reversed = 0;
  for (const uint32_t bit : SetBits(value)) reversed |= 0x80000000U >> bit;
  return reversed;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a table reads better than sixty lambdas.
#define TILESIM_LANES(op, value) \
  case Op::op: alu.each([]([[maybe_unused]] F a, [[maybe_unused]] F b, [[maybe_unused]] F c) { return value; }); return true
#define TILESIM_ROUNDED(op, value) \
  case Op::op: alu.rounded([](F a, [[maybe_unused]] F b, [[maybe_unused]] F c, [[maybe_unused]] auto round) { return value; }); return true
#define TILESIM_SLOW(op, value) case Op::op: alu.slow([](F a) { return value; }); return true
#define TILESIM_SCALAR(op, value) \
  case Op::op: alu.scalar([](uint32_t a, [[maybe_unused]] uint32_t b) -> uint32_t { return value; }); return true
// NOLINTEND(bugprone-macro-parentheses)

/// Returns false for an instruction that needs more than its registers.
template <uint32_t kLanes>
// NOLINTNEXTLINE(readability-non-const-parameter): the ALU writes through it.
HWY_INLINE bool compute(const Code& code, uint32_t* registers) {
  const Alu<kLanes> alu{registers, code};
  switch (code.op) {
    TILESIM_LANES(kMove, a);
    TILESIM_ROUNDED(kFAdd, a + b);
    TILESIM_ROUNDED(kFSub, a - b);
    TILESIM_ROUNDED(kFMul, a * b);
    TILESIM_ROUNDED(kFMulAdd, round(a * b) + c);
    TILESIM_ROUNDED(kFMulSub, round(a * b) - c);
    TILESIM_ROUNDED(kFNegMulAdd, c - round(a * b));
    TILESIM_ROUNDED(kFDiv, a / b);
    TILESIM_ROUNDED(kSqrt, hn::Sqrt(a));
    TILESIM_ROUNDED(kInverseSqrt, real(1) / round(hn::Sqrt(a)));
    TILESIM_LANES(kFMin, select(as_m(hn::Or(a < b, hn::IsNaN(b))), a, b));
    TILESIM_LANES(kFMax, select(as_m(hn::Or(a > b, hn::IsNaN(b))), a, b));
    TILESIM_LANES(kFNeg, hn::Neg(a));
    TILESIM_LANES(kFAbs, hn::Abs(a));
    TILESIM_LANES(kSaturate, saturate(a));
    TILESIM_LANES(kFloor, hn::Floor(a));
    TILESIM_LANES(kCeil, hn::Ceil(a));
    TILESIM_LANES(kTrunc, hn::Trunc(a));
    TILESIM_LANES(kRoundEven, hn::Round(a));
    TILESIM_SLOW(kExp2, exp2(a));
    TILESIM_SLOW(kLog2, log2(a));
    TILESIM_SLOW(kSin, hn::Sin(kF, a));
    TILESIM_SLOW(kCos, hn::Cos(kF, a));
    TILESIM_SLOW(kAtan, hn::Atan(kF, a));
    TILESIM_SLOW(kUToF, unsigned_to_f(as_i(a)));
    TILESIM_ROUNDED(kSToF, to_f(as_i(a)));
    TILESIM_LANES(kFToS, to_i(a));
    TILESIM_LANES(kFToU, f_to_unsigned(a));
    TILESIM_LANES(kRoundHalf, round_half(a));
    TILESIM_LANES(kHalfToBits, half_to_bits(a));
    TILESIM_LANES(kBitsToHalf, bits_to_half(as_i(a)));
    TILESIM_LANES(kFEqual, truth(as_m(a == b)));
    TILESIM_LANES(kFLess, truth(as_m(a < b)));
    TILESIM_LANES(kFLessEqual, truth(as_m(a <= b)));
    TILESIM_LANES(kIEqual, truth(as_i(a) == as_i(b)));
    TILESIM_LANES(kSLess, truth(as_i(a) < as_i(b)));
    TILESIM_LANES(kULess, truth(below(as_i(a), as_i(b))));
    TILESIM_LANES(kSelect, select(as_i(a) == whole(0), c, b));
    TILESIM_LANES(kIAdd, as_i(a) + as_i(b));
    TILESIM_LANES(kISub, as_i(a) - as_i(b));
    TILESIM_LANES(kIMul, as_i(a) * as_i(b));
    TILESIM_LANES(kAnd, a & b);
    TILESIM_LANES(kOr, a | b);
    TILESIM_LANES(kXor, a ^ b);
    TILESIM_LANES(kNot, hn::Not(as_i(a)));
    TILESIM_LANES(kShiftLeft, as_i(a) << count_of(b));
    TILESIM_LANES(kShiftRight, shift_right(as_i(a), count_of(b)));
    TILESIM_LANES(kShiftRightSigned, as_i(a) >> count_of(b));
    TILESIM_LANES(kBitCount, hn::PopulationCount(as_u(a)));
    TILESIM_SCALAR(kUMulHigh, (uint64_t{a} * b) >> 32U);
    TILESIM_SCALAR(kUDiv, b == 0 ? ~0U : a / b);
    TILESIM_SCALAR(kBitReverse, reverse_bits(a));
    TILESIM_SCALAR(kFindMsb, 31 - std::countl_zero(a));
    TILESIM_ROUNDED(kDdx, ddx(a));
    TILESIM_ROUNDED(kDdy, ddy(a));
    TILESIM_ROUNDED(kDdxCoarse, ddx_coarse(a));
    TILESIM_ROUNDED(kDdyCoarse, ddy_coarse(a));
    default: return false;
  }
}
// clang-format on

HWY_INLINE void keep(const Code& code, uint32_t* registers, LaneMask active) {
#pragma GCC unroll 4
  for (uint32_t lane = 0; lane < kBatchLanes; lane += kWidth) {
    store_masked(to_mask(active >> lane), load_i(registers + code.operands[0] + lane),
                 registers + code.result + lane);
  }
}

HWY_INLINE LaneMask true_lanes(const uint32_t* values) {
  LaneMask lanes = 0;
#pragma GCC unroll 4
  for (uint32_t lane = 0; lane < kBatchLanes; lane += kWidth) {
    lanes |= LaneMask{to_bits(load_i(values + lane) != whole(0))} << lane;
  }
  return lanes;
}

/// With the descriptors that the call's first lane names.
HWY_INLINE void access_as_one(Machine& machine, const AccessCall& call, uint32_t* result) {
  const auto binding_of = [&](const shader::Resource& resource, uint32_t first, uint32_t operand) {
    const uint32_t element = call[operand][std::countr_zero(call.active)];
    return &machine.shader->bindings[first + std::min(element, resource.elements - 1)];
  };
  const shader::AccessInfo& info = call.code.info;
  const Binding& binding =
      *binding_of(info.resource, call.code.first_binding, shader::operand::kElement);
  if (!is_image_access(call.op)) {
    const bool shared = info.resource.space == shader::Space::kShared;
    access_buffer(machine, call, shared ? machine.shared_memory : binding.buffer, result);
  } else if (call.op == Op::kSample || call.op == Op::kGather || call.op == Op::kQueryLod) {
    const Binding& sampler =
        *binding_of(info.sampler, call.code.first_sampler, shader::operand::kSamplerElement);
    filter_texture(call, *binding.texture, *sampler.sampler);
  } else if (call.op == Op::kImageSize || call.op == Op::kImageSamples) {
    query_texture(call, *binding.texture);
  } else {
    access_texels(call, *binding.texture);
  }
}

/// Lanes that index an array of descriptors differently take turns, as they do in hardware.
HWY_NOINLINE void access_in_turns(Machine& machine, AccessCall call, uint32_t* result) {
  const uint32_t* elements = call[shader::operand::kElement];
  const uint32_t* samplers = call[shader::operand::kSamplerElement];
  const bool image = is_image_access(call.op);
  const size_t words = size_t{image ? 4U : call.op == Op::kStore ? 0U : 1U} * kBatchLanes;
  alignas(64) std::array<uint32_t, size_t{4} * kBatchLanes> turn{};
  std::array<uint32_t, size_t{4} * kBatchLanes> merged{};
  for (LaneMask left = call.active; left != 0; left &= ~call.active) {
    const int first = std::countr_zero(left);
    call.active = 0;
    for (const uint32_t lane : SetBits(left)) {
      const bool same = elements[lane] == elements[first] && samplers[lane] == samplers[first];
      call.active |= static_cast<LaneMask>(same) << lane;
    }
    access_as_one(machine, call, turn.data());
    const uint32_t* made = image ? call.result(0) : turn.data();
    for (const uint32_t lane : SetBits(call.active)) {
      for (size_t word = lane; word < words; word += kBatchLanes) merged[word] = made[word];
    }
  }
  std::copy_n(merged.data(), words, image ? call.result(0) : result);
}

void access(Machine& machine, const Code& code, LaneMask active) {
  const shader::AccessCode& access = machine.shader->program->accesses[code.operands[0]];
  const AccessCall call{code.op, access, machine.at(0), active, machine.live, &machine.recorder};
  machine.recorder.issue(active, access.before);
  if (code.op == Op::kInputAttachment) {
    read_input_attachment(call, *machine.tile);
  } else if (access.info.resource.elements > 1 || access.info.sampler.elements > 1) {
    access_in_turns(machine, call, machine.at(code.result));
  } else {
    access_as_one(machine, call, machine.at(code.result));
  }
}

HWY_NOINLINE void execute_other(Machine& machine, const Code& code, LaneMask active) {
  uint32_t* result = machine.at(code.result);
  if (code.op == Op::kConstant) {
    broadcast({code.operands.data(), 1}, result);
  } else if (code.op == Op::kKeep) {
    keep(code, machine.at(0), active);
  } else if (code.op == Op::kDemote) {
    machine.live &= ~active;
  } else if (code.op == Op::kIsHelper) {
    for (uint32_t lane = 0; lane < kBatchLanes; lane += kWidth) {
      store(truth(to_mask(~machine.live >> lane)), result + lane);
    }
  } else {
    access(machine, code, active);
  }
}

/// Always runs the earliest block that lanes wait for. In structured order, that brings lanes back
/// together at every merge.
template <uint32_t kLanes>
HWY_NOINLINE bool run_lanes(Machine& machine) {
  const Code* const code = machine.routine->code.data();
  const auto& blocks = machine.routine->blocks;
  uint32_t* const registers = machine.at(0);
  while (machine.block < blocks.size()) {
    const uint32_t index = machine.block++;
    const LaneMask active = std::exchange(machine.waiting[index], 0);
    if (active == 0) continue;
    const shader::CodeBlock& block = blocks[index];
    for (const Code *at = code + block.body.begin, *end = code + block.body.end; at != end; ++at) {
      if (!compute<kLanes>(*at, registers)) execute_other(machine, *at, active);
    }
    machine.recorder.issue(active, block.tail);
    machine.steps += block.steps;

    if (block.exit == shader::Exit::kKill) machine.live &= ~active;
    if (block.exit == shader::Exit::kKill || block.exit == shader::Exit::kEnd) continue;
    const LaneMask taken = block.exit == shader::Exit::kBranch
                               ? active & true_lanes(registers + block.condition)
                               : active;
    for (uint32_t side = 0; side < 2; ++side) {
      LaneMask lanes = side == 0 ? taken : active & ~taken;
      const uint32_t target = block.targets[side];
      // Quads that are wholly discarded must not keep a loop going.
      if (target <= index && (lanes & (quads_of(machine.live) * 15)) == 0) lanes = 0;
      if (lanes == 0) continue;
      for (uint32_t move = block.moves[side].begin; move < block.moves[side].end; ++move) {
        keep(code[move], registers, lanes);
      }
      machine.waiting[target] |= lanes;
      if (target > index) continue;
      machine.block = target;
      if (machine.steps > machine.most_steps) {
        fail("a shader passed the limit of {} steps, so its loop may never end",
             machine.most_steps);
      }
    }
    if (block.exit == shader::Exit::kBarrier) {
      machine.recorder.begin_access(active, Access::kBarrier, false);
      return false;
    }
  }
  return true;
}

}  // namespace

uint32_t evaluate(Op op, bool half, const std::array<uint32_t, 3>& operands) {
  alignas(64) std::array<uint32_t, size_t{4} * kBatchLanes> registers;
  broadcast(operands, &registers[kBatchLanes]);
  compute<kWidth>({op, half, 0, {kBatchLanes, 2 * kBatchLanes, 3 * kBatchLanes}}, registers.data());
  return registers[0];
}

void broadcast(std::span<const uint32_t> values, uint32_t* registers) {
  for (const uint32_t value : values) {
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < kBatchLanes; lane += kWidth)
      store(bits(value), registers + lane);
    registers += kBatchLanes;
  }
}

/// The edge of a small triangle or tile leaves most of a batch empty.
bool run(Machine& machine) {
  constexpr uint32_t kFewLanes = 16;
  return machine.launched <= first_lanes(kFewLanes) ? run_lanes<kFewLanes>(machine)
                                                    : run_lanes<kBatchLanes>(machine);
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
