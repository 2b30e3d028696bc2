#include "models/timing/core/pipes.hpp"

namespace tilesim::timing {

Pipes::Pipes(Unit& core)
    : arithmetic_(core, {"arithmetic",
                         "a core's arithmetic",
                         {Wait::kWarps, Wait::kTexture, Wait::kLoadStore, Wait::kBarrier}}),
      interpolator_(core, {"varying", "a core's interpolator", {}}),
      lanes_(core.chip().params.render.warp_width),
      fma_(core.chip().params.shader.fma_rate, lanes_),
      half_(core.chip().params.shader.half_rate, lanes_),
      simple_(core.chip().params.shader.simple_rate, lanes_),
      special_(core.chip().params.shader.special_rate, lanes_),
      local_(core.chip().params.shader.local_rate, lanes_),
      varying_(core.chip().params.shader.varying_rate, lanes_),
      branch_(core.chip().params.shader.branch_rate, lanes_),
      sharing_(core.chip().params.shader.pipes),
      unpaired_percent_(core.chip().params.shader.unpaired_percent),
      half_pairs_(core.chip().params.shader.half_pairs),
      latency_(core.chip().params.shader.latency) {
  CounterList& counters = core.chip().counters;
  const auto declare = [&counters](const std::string& name, uint64_t& counter,
                                   const std::string& what) {
    counters.add("shader.operations.all", counter, "operations",
                 "Instructions issued, times the lanes of a warp");
    counters.add("shader.operations." + name, counter, "operations", what);
  };
  declare("fma", operations_.fma, "32-bit multiply-adds");
  declare("half", operations_.half, "16-bit multiply-adds");
  declare("simple", operations_.simple,
          "Conversions, comparisons, selects, bit operations and branches");
  declare("special", operations_.special, "Reciprocals, roots and transcendentals");
  declare("varying", operations_.varying, "32-bit words interpolated");
  declare("local", operations_.local, "Words of shared or tile memory accessed");
}

}  // namespace tilesim::timing
