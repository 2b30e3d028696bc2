#include "models/functional/shader/cost.hpp"

#include <algorithm>
#include <utility>

namespace tilesim::shader {

bool is_half(const Function& function, Value value) {
  using enum Op;
  // These give a 16-bit result for a 16-bit operand, and so are not marked to be rounded.
  const auto keeps_width = [](Op op) { return op >= kFMin && op <= kRoundEven; };
  const Instruction* instruction = &function.values[value];
  while (!instruction->half && keeps_width(instruction->op)) {
    instruction = &function.values[instruction->operands[0]];
  }
  return instruction->half || instruction->op == kRoundHalf || instruction->op == kBitsToHalf;
}

CostCounter::CostCounter(const Function& function, Stage stage)
    : function_(function),
      stage_(stage),
      unrolling_(find_unrolling(function)),
      needs_32_bits_(function.values.size()),
      partners_(function.values.size(), kAbsent),
      depths_(function.values.size()) {
  for (const Instruction& user : function.values) {
    if (user.op == Op::kRoundHalf) continue;
    for (const Value operand : user.operands) {
      if (operand == kAbsent) continue;
      const Instruction& source = function.values[operand];
      const bool narrow_input = source.op == Op::kInput && source.immediate < slot::kVaryings &&
                                function.traits.inputs[source.immediate].narrow;
      if (user.op != Op::kOutput || !narrow_input) needs_32_bits_[operand] = true;
    }
  }
}

bool CostCounter::is_free(Value value) const {
  using enum Op;
  const Instruction& instruction = function_.values[value];
  const auto second_is = [&](uint32_t bits) {
    const Instruction& second = function_.values[instruction.operands[1]];
    return second.op == kConstant && second.immediate == bits;
  };
  switch (instruction.op) {
    case kFNeg:  // Modifiers on another instruction's operand or result.
    case kFAbs:
    case kNot:
    case kSaturate:
    case kMove:  // Artefacts of how the host holds values.
    case kKeep:
    case kResult:
    case kHalfToBits:
    case kBitsToHalf:
    case kOutput:
      return true;
    case kRoundHalf: {  // The interpolator and the texture unit can give 16 bits themselves.
      const Op source = function_.values[instruction.operands[0]].op;
      if (source == kInput || source == kResult) return true;
      break;
    }
    case kAnd:  // An operand can be either half of a register, with or without its sign.
      if (second_is(0xFFFF)) return true;
      break;
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightSigned:
      if (second_is(16)) return true;
      break;
    default:
      break;
  }
  return is_access(instruction.op) || unrolling_.constants[value];
}

CostCounter::Shape CostCounter::shape_of(const Instruction& instruction) const {
  Shape shape{instruction.op, instruction.operands};
  for (Value& operand : shape.second) {
    if (operand == kAbsent) continue;
    operand = function_.values[operand].uniform ? kAbsent : std::min(operand, partners_[operand]);
  }
  return shape;
}

/// A compiler finds two-wide instructions in the components of a vector, which are neighbours here,
/// and anywhere in a block where two of a kind read the same registers.
bool CostCounter::pairs(Value value) {
  const Instruction& instruction = function_.values[value];
  Value other = std::exchange(unpaired_, kAbsent);
  const bool is_input = instruction.op == Op::kInput;
  if (is_input ? needs_32_bits_[value] : !is_half(function_, value)) return false;
  const bool neighbours = other != kAbsent && function_.values[other].op == instruction.op &&
                          std::ranges::count(instruction.operands, other) == 0;
  if (!neighbours && is_input) {
    other = kAbsent;
  } else if (!neighbours) {
    other = std::exchange(shapes_.emplace(shape_of(instruction), kAbsent).first->second, value);
  }
  if (other == kAbsent || partners_[other] != kAbsent) {
    unpaired_ = value;
    return false;
  }
  partners_[other] = value;
  partners_[value] = other;
  return true;
}

uint32_t CostCounter::count_input(InstructionMix& mix, Value value) {
  if (stage_ != Stage::kFragment) return 0;
  const uint32_t input = function_.values[value].immediate;
  if (input < slot::kVaryings) {
    if (!pairs(value)) ++mix.varying;
    return 1;
  }
  if (input != slot::kFragCoord && input != slot::kFragCoord + 1) return 0;
  ++mix.simple;  // The pixel's number becomes a float, and moves to its centre.
  ++mix.arithmetic;
  return 2;
}

void CostCounter::add_multiply(InstructionMix& mix, Value value) {
  const bool paired = pairs(value);
  ++(function_.values[value].half ? mix.half : mix.arithmetic);
  if (paired) ++mix.half_pairs;
}

/// Both split off an exponent and look the rest up in a table, in 32 bits.
uint32_t CostCounter::count_exponential(InstructionMix& mix, const Instruction& instruction) const {
  const bool is_log = instruction.op == Op::kLog2;
  const bool scaled_already = function_.values[instruction.operands[0]].op == Op::kFMul;
  const uint32_t multiplies = is_log ? 2 : scaled_already ? 0 : 1;
  const uint32_t conversions =
      (is_log ? is_half(function_, instruction.operands[0]) : instruction.half) ? 1 : 0;
  mix.arithmetic += multiplies;
  mix.simple += (is_log ? 2 : 1) + conversions;
  ++mix.special;
  return (is_log ? 3 : multiplies + 2) + conversions;
}

// The classes follow Arm's description of its FMA, CVT and SFU pipes, and the counts follow what
// Mesa compiles for them (docs/validation.md). Those of sin, cos, atan and integer division are
// assumed.
uint32_t CostCounter::count(InstructionMix& mix, Value value) {
  using enum Op;
  if (is_free(value)) return 0;
  const Instruction& instruction = function_.values[value];
  uint32_t length = 1;
  switch (instruction.op) {
    case kInput:
      return count_input(mix, value);
    case kFAdd:
    case kFSub:
    case kFMul:
    case kFMulAdd:
    case kFMulSub:
    case kFNegMulAdd:
    case kIMul:
    case kUMulHigh:
      add_multiply(mix, value);
      return 1;
    case kFDiv: {  // By a reciprocal, which is taken once, or before the draw if it is uniform.
      const Value divisor = instruction.operands[1];
      const bool varies = !function_.values[divisor].uniform;
      if (varies && reciprocals_.insert(divisor).second) ++mix.special;
      add_multiply(mix, value);
      return varies ? 2 : 1;
    }
    case kSqrt:  // The reciprocal of the inverse root.
      mix.special += 2;
      length = 2;
      break;
    case kExp2:
    case kLog2:
      length = count_exponential(mix, instruction);
      break;
    case kSin:  // A range reduction and a table, in 32 bits.
    case kCos:
    case kDdx:  // A read across lanes and a subtraction.
    case kDdy:
    case kDdxCoarse:
    case kDdyCoarse:
      ++mix.arithmetic;
      length = 2;
      [[fallthrough]];
    case kInverseSqrt:
      ++mix.special;
      break;
    case kAtan:  // A reciprocal, then a polynomial or its refinement.
    case kUDiv:
      ++mix.special;
      (instruction.half ? mix.half : mix.arithmetic) += 8;
      length = 9;
      break;
    default:
      if (!pairs(value)) ++mix.simple;
      return 1;
  }
  unpaired_ = kAbsent;
  return length;
}

void CostCounter::deepen(InstructionMix& mix, uint32_t depth) {
  if (depth <= deepest_) return;
  mix.chain += depth - deepest_;
  deepest_ = depth;
}

void CostCounter::add(InstructionMix& mix, Value value) {
  uint32_t depth = settled_;
  for (const Value operand : function_.values[value].operands) {
    if (operand != kAbsent) depth = std::max(depth, depths_[operand]);
  }
  depths_[value] = depth + count(mix, value);
  deepen(mix, depths_[value]);
}

/// A jump forward is taken to fall through, or to be folded into the branch before it.
void CostCounter::add_exit(InstructionMix& mix, uint32_t block) {
  const Block& ending = function_.blocks[block];
  if (ending.exit == Exit::kEnd && stage_ == Stage::kFragment) {
    mix.simple += 2;  // Coverage and colour are handed to the blender.
    deepen(mix, deepest_ + 1);
  } else if (ending.exit == Exit::kBranch && !unrolling_.constants[ending.condition]) {
    ++mix.branches;
    deepen(mix, std::max(settled_, depths_[ending.condition]) + 1);
  } else if (ending.exit == Exit::kJump && ending.targets[0] <= block &&
             !unrolling_.latches[block]) {
    ++mix.branches;
    deepen(mix, settled_ + 1);
  }
  wait();
  reciprocals_.clear();
  shapes_.clear();
  unpaired_ = kAbsent;
}

}  // namespace tilesim::shader
