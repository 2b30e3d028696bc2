#pragma once

#include <map>
#include <set>

#include "models/functional/shader/unrolling.hpp"
#include "models/functional/work.hpp"

namespace tilesim::shader {

/// Whether a value is a 16-bit float, of which two fit a GPU's register.
bool is_half(const Function& function, Value value);

/// Counts what a GPU would issue for a shader, apart from its accesses to memory.
class CostCounter {
 public:
  CostCounter(const Function& function, Stage stage);

  /// Takes each block's instructions in order, and then its exit.
  void add(InstructionMix& mix, Value value);
  void add_exit(InstructionMix& mix, uint32_t block);
  /// The warp waits here, so every result so far is ready for what follows.
  void wait() { settled_ = deepest_; }

 private:
  /// An operation and the registers that it reads, with all uniform operands alike.
  using Shape = std::pair<Op, std::vector<Value>>;

  bool is_free(Value value) const;
  Shape shape_of(const Instruction& instruction) const;
  bool pairs(Value value);
  /// These return how many of the instructions lie between the operands and the result.
  uint32_t count(InstructionMix& mix, Value value);
  uint32_t count_input(InstructionMix& mix, Value value);
  uint32_t count_exponential(InstructionMix& mix, const Instruction& instruction) const;
  void add_multiply(InstructionMix& mix, Value value);
  void deepen(InstructionMix& mix, uint32_t depth);

  const Function& function_;
  Stage stage_;
  Unrolling unrolling_;
  std::vector<bool> needs_32_bits_;
  std::set<Value> reciprocals_;    ///< Taken so far in the block.
  Value unpaired_ = kAbsent;       ///< The last instruction, if it left half of its width unused.
  std::map<Shape, Value> shapes_;  ///< The last 16-bit instruction of each in the block.
  std::vector<Value> partners_;    ///< For each value, the other half of its instruction.
  std::vector<uint32_t> depths_;   ///< For each value, the dependent instructions that lead to it.
  uint32_t deepest_ = 0;
  uint32_t settled_ = 0;  ///< The depth at the last wait, from which later chains start.
};

}  // namespace tilesim::shader
