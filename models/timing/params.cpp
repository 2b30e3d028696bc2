#include "models/timing/params.hpp"

#include <bit>
#include <string>

#include "models/base/error.hpp"
#include "models/base/parameter.hpp"

namespace tilesim {
namespace {

using enum Quantity;

constexpr Range kRateRange{1, 4096};
constexpr Range kDepthRange{1, 1024};
constexpr Range kCostRange{0, 100'000};
constexpr Range kLatencyRange{1, 10'000};
constexpr Range kTimingRange{0, 10'000'000};

void declare_cache(ParameterList& list, const std::string& key, CacheParams& cache,
                   std::string_view what, uint64_t largest = 4 * kMiB) {
  list.add(key + ".size", cache.size, kBytes, {16, largest}, fmt::format("Capacity of {}", what));
  list.add(key + ".ways", cache.ways, kCount, {1, 1024}, "Lines in each set");
}

void declare_fetch(ParameterList& list, const std::string& key, FetchParams& fetch,
                   std::string_view what, std::string_view items) {
  declare_cache(list, key, fetch.cache, what);
  list.add(key + ".rate", fetch.rate, kCount, kRateRange, "Lines looked up in a cycle");
  list.add(key + ".misses", fetch.misses, kCount, kDepthRange, "Lines that may be on their way");
  list.add(key + ".queue", fetch.queue, kCount, kDepthRange,
           fmt::format("{} that may wait for their lines", items));
  list.add(key + ".ideal", fetch.ideal, "Every look-up hits");
}

void declare_geometry(ParameterList& list, GpuParams& gpu) {
  list.add_choice("command.overlap", gpu.command.overlap, {"none", "passes", "frames"},
                  "Whether a pass's geometry runs beside the tiles of the pass before, where it "
                  "needs nothing of them: never, within a frame, or across frames too");
  list.add("command.job_cycles", gpu.command.job_cycles, kCycles, {0, 10'000'000},
           "Time to start a pass's geometry, its tiles, a dispatch or a transfer, with any time "
           "that the driver takes between jobs");
  list.add("command.draw_cycles", gpu.command.draw_cycles, kCycles, kCostRange,
           "Time to set up a draw, with any time that the driver takes for it");
  list.add("command.descriptor", gpu.command.descriptor_bytes, kBytes, {0, 64 * kKiB},
           "Command stream read for each job and each draw");

  VertexParams& vertex = gpu.vertex;
  list.add("vertex.cores", vertex.cores, kCount, {0, 128},
           "Further cores that shade vertices and nothing else; with 0, all cores share them");
  list.add("vertex.index_rate", vertex.index_rate, kCount, kRateRange,
           "Indices looked up in the post-transform cache in a cycle");
  list.add("vertex.attribute_rate", vertex.attribute_rate, kCount, kRateRange,
           "Attributes unpacked in a cycle");
  list.add("mesh.meshlet_cycles", vertex.meshlet_cycles, kCycles, kCostRange,
           "Time to test a meshlet");
  declare_fetch(list, "vertex.l1", vertex.fetch, "the cache of indices and attributes",
                "Batches of vertices");

  TilerParams& tiler = gpu.tiler;
  list.add("clipper.cull_cycles", tiler.cull_cycles, kCycles, kCostRange,
           "Time to assemble a primitive and test it for culling");
  list.add("clipper.clip_cycles", tiler.clip_cycles, kCycles, kCostRange,
           "Further time for a primitive that must be clipped");
  list.add("clipper.split_cycles", tiler.split_cycles, kCycles, kCostRange,
           "Time for each piece of a primitive that is split");
  list.add("tiler.depth_rate", tiler.depth_rate, kCount, kRateRange,
           "Blocks of low-resolution depth built in a cycle");
  list.add("tiler.growth_cycles", tiler.growth_cycles, kCycles, {0, 100'000'000},
           "Time that the tiler stalls while its buffer grows");
  list.add("tiler.primitive_cycles", tiler.primitive_cycles, kCycles, kCostRange,
           "Time to bound a primitive and choose its level");
  list.add("tiler.test_rate", tiler.test_rate, kCount, kRateRange,
           "Bins tested against a primitive's edges in a cycle");
  list.add("tiler.reference_cycles", tiler.reference_cycles, kCycles, kCostRange,
           "Time to append one entry to a list");
  list.add("tiler.write_rate", tiler.write_rate, kBytes, kRateRange,
           "Shaded vertices and descriptors written in a cycle");
  declare_cache(list, "tiler.l1", tiler.cache, "the tiler's write cache");
}

void declare_fragments(ParameterList& list, RasterParams& raster, TileMemoryParams& tile) {
  list.add("tile.buffers", tile.buffers, kCount, {1, 64},
           "Tiles that a core holds on chip. With 2, one is drawn while the other is stored");
  tile.order.declare(list, "tile.order", "The order of a pass's tiles");
  tile.assignment.declare(list, "tile.assignment", "The core that gets a tile");
  list.add("tile.lookahead", tile.lookahead, kCount, {0, 64},
           "Further tiles whose lists a core reads while they wait for a buffer");
  list.add("tile.rate", tile.rate, kBytes, kRateRange,
           "Tile memory loaded in a cycle, and stored in a cycle");
  list.add("lists.entry_cycles", raster.entry_cycles, kCycles, kCostRange,
           "Time to read a list entry and test it against the tile");
  declare_fetch(list, "lists.l1", raster.lists, "each core's cache of lists and shaded vertices",
                "Stretches of list");
  list.add("raster.setup_cycles", raster.setup_cycles, kCycles, kCostRange,
           "Time to set up a primitive in a tile");
  list.add("raster.block_rate", raster.block_rate, kCount, kRateRange,
           "4x4 blocks tested for coverage in a cycle");
  list.add("raster.quad_rate", raster.quad_rate, kCount, kRateRange, "Quads emitted in a cycle");
  list.add("depth.rate", raster.depth_rate, kCount, kRateRange,
           "Pixels tested for depth and stencil in a cycle, before shading and after it");
  list.add("blend.rate", raster.blend_rate, kCount, kRateRange,
           "Pixels written to tile memory in a cycle");
  list.add("blend.samples", raster.blend_samples, kCount, {1, 16},
           "Samples of a pixel that are read or written together");
  list.add("blend.read_rate", raster.blend_read_rate, kCount, kRateRange,
           "Pixels read from tile memory for blending in a cycle");
}

void declare_immediate(ParameterList& list, ImmediateParams& immediate) {
  list.add("immediate.primitive_cycles", immediate.primitive_cycles, kCycles, kCostRange,
           "Time to send a primitive to the cores that it reaches");
  list.add("immediate.batches", immediate.batches, kCount, kDepthRange,
           "Batches of primitives that one core may fall behind by");
  declare_cache(list, "immediate.color", immediate.color, "each core's colour cache");
  declare_cache(list, "immediate.depth", immediate.depth, "each core's depth and stencil cache");
  list.add("immediate.rate", immediate.rate, kCount, kRateRange,
           "Lines looked up in a cycle, over both");
  list.add("immediate.misses", immediate.misses, kCount, kDepthRange,
           "Lines that may be on their way");
  list.add("immediate.queue", immediate.queue, kCount, kDepthRange,
           "Groups of quads that may wait for their lines");
}

void declare_texture(ParameterList& list, TextureParams& texture) {
  list.add("texture.rate", texture.rate, kCount, kRateRange, "Bilinear samples in a cycle");
  list.add("texture.latency", texture.latency, kCycles, kLatencyRange,
           "Depth of the texture pipeline, for a hit");
  list.add("texture.wide_passes", texture.wide_passes, kCount, {0, 16},
           "Further passes through the filter for each 32 bits of a texel past the first");
  list.add("texture.compare_passes", texture.compare_passes, kCount, {0, 16},
           "Further passes through the filter for a sample that compares depth");
  list.add("texture.decode_rate", texture.decode_rate, kCount, kRateRange,
           "Texels decoded from compressed blocks in a cycle");
  declare_fetch(list, "texture.l1", texture.l1, "each texture cache", "Groups of warps");
  list.add("texture.l1.line", texture.line, kBytes, {0, kKiB},
           "What one tag covers and one miss fetches: memory.line times a power of two; 0 is once");
  list.add("texture.l1.banks", texture.banks, kCount, {0, 64},
           "Banks, each of which reads one line in a cycle: a power of two, or 0 for no conflicts");
  list.add("texture.l1.cores", texture.sharing, kCount, {1, 128},
           "Cores that share one cache, with its rate, its misses and its queue");
  list.add_choice("texture.l1.holds", texture.holds, {"compressed", "decoded"},
                  "Compressed blocks are decoded for each sample, or as they enter the cache");
  texture.replacement.declare(list, "texture.l1.replacement", "The line that a full set gives up");
  list.add("texture.analysis", texture.analysis,
           "Classifies misses, counts them by texture and level, and gives them for every size");
  list.add("texture.streaming.budget", texture.budget, kBytes, {0, 64 * kGiB},
           "Memory for textures, whose levels are then uploaded on demand; 0 keeps all resident");
  list.add("texture.streaming.hitch", texture.hitch, kPicoseconds, {0, 1'000'000'000'000},
           "A frame that waits this long for uploads is a hitch");
}

void declare_core(ParameterList& list, GpuParams& gpu) {
  ShaderParams& shader = gpu.shader;
  list.add("core.threads", shader.threads, kCount, {4, 16384}, "Lanes that a core keeps in flight");
  list.add(
      "core.registers", shader.registers, kCount, {1, 1024},
      "32-bit registers of each thread. A shader that needs more takes several threads' worth");
  list.add("core.shared_memory", shader.shared_memory, kBytes, {kKiB, 4 * kMiB},
           "Memory that a core divides among its workgroups");
  list.add("core.warp_group", shader.warp_group, kCount, {1, 8},
           "Warps scheduled as one. Fewer is finer and slower to simulate");
  list.add("core.fma_rate", shader.fma_rate, kCount, kRateRange, "32-bit multiply-adds in a cycle");
  list.add("core.half_rate", shader.half_rate, kCount, kRateRange,
           "16-bit multiply-add instructions in a cycle, on the same pipe");
  list.add("core.half_pairs", shader.half_pairs,
           "A 16-bit instruction is two wide, where the shader has two independent operations");
  list.add_choice("core.pipes", shader.pipes, {"three", "two", "one"},
                  "Multiply-add, simple and special instructions issue side by side; or the last "
                  "two share a pipe; or all share the issue slots");
  list.add("core.unpaired_percent", shader.unpaired_percent, kCount, {0, 100},
           "Where a compiler must pack the multiply-add and simple pipes' instructions in pairs, "
           "the share of the emptier pipe's that find no partner and so take time of their own");
  list.add("core.branch_rate", shader.branch_rate, kCount, kRateRange,
           "Lanes that branch in a cycle, on the pipe for simple instructions");
  list.add("core.simple_rate", shader.simple_rate, kCount, kRateRange,
           "Conversions, comparisons, selects and bit operations in a cycle");
  list.add("core.special_rate", shader.special_rate, kCount, kRateRange,
           "Reciprocals, roots and transcendentals in a cycle");
  list.add("core.local_rate", shader.local_rate, kCount, kRateRange,
           "Words of shared or tile memory accessed in a cycle");
  list.add("core.varying_rate", shader.varying_rate, kCount, kRateRange,
           "32-bit words interpolated in a cycle; a word holds two 16-bit components");
  list.add("core.latency", shader.latency, kCycles, kLatencyRange,
           "From an instruction's issue to the use of its result");

  declare_texture(list, gpu.texture);
  list.add("load_store.latency", gpu.load_store.latency, kCycles, kLatencyRange,
           "Depth of the load/store pipeline, for a hit");
  declare_fetch(list, "load_store.l1", gpu.load_store.fetch, "each core's cache for shaders' loads",
                "Groups of warps");
}

void declare_memory(ParameterList& list, GpuParams& gpu) {
  list.add("transfer.rate", gpu.transfer.rate, kBytes, kRateRange, "Copied or filled in a cycle");
  list.add("transfer.filter_rate", gpu.transfer.filter_rate, kCount, kRateRange,
           "Texels of a blit or resolve filtered in a cycle");
  list.add("transfer.queue", gpu.transfer.queue, kCount, kDepthRange,
           "Chunks of a few kilobytes that may wait for their source");

  L2Params& l2 = gpu.l2;
  declare_cache(list, "l2", l2.cache, "the shared cache", 256 * kMiB);
  list.add("l2.slices", l2.slices, kCount, {1, kMostL2Slices, true},
           "Parts that work side by side, each on its own lines");
  list.add("l2.rate", l2.rate, kBytes, kRateRange, "Served in a cycle by each slice");
  list.add("l2.port_rate", l2.port_rate, kBytes, kRateRange, "Moved in a cycle through one port");
  list.add("l2.port_lines", l2.port_lines, kCount, kDepthRange,
           "Lines in flight on a port that has no read cache in front of it");
  list.add("l2.latency", l2.latency, kCycles, kLatencyRange, "Round trip from a unit, for a hit");
  list.add("l2.misses", l2.misses, kCount, {1, 4096}, "Lines that may be on their way from DRAM");
  list.add(
      "l2.write_through", l2.write_through,
      "Whole lines of tiles and transfers go on to DRAM at once, and the L2 keeps a clean copy");
  list.add("memory.page", l2.page, kBytes, {0, 64 * kKiB, true},
           "Pages of this size are scattered over the L2 and DRAM; 0 keeps memory contiguous");
  list.add("l2.ideal", l2.ideal, "Every look-up hits, and nothing is written to DRAM");

  list.add("bus.width", gpu.bus.width, kBytes, kRateRange,
           "Moved in a GPU cycle from the L2 to memory, and from memory to the L2");
  list.add("bus.latency", gpu.bus.latency, kPicoseconds, kTimingRange,
           "Round trip through the interconnect");
  list.add("bus.ideal", gpu.bus.ideal, "The bus takes no time");

  DramParams& dram = gpu.dram;
  list.add("dram.rate", dram.rate, kTransferRate, {10'000'000, 100'000'000'000},
           "Transfers a second on each pin");
  list.add("dram.channels", dram.channels, kCount, {1, 64, true}, "Independent channels");
  list.add("dram.width", dram.width, kCount, {8, 256, true}, "Data bits of each channel");
  list.add("dram.interleave", dram.interleave, kBytes, {16, 64 * kKiB, true},
           "Consecutive memory on one channel");
  list.add("dram.banks", dram.banks, kCount, {1, 256, true}, "Banks of each channel");
  list.add("dram.row", dram.row_bytes, kBytes, {256, 64 * kKiB, true}, "Size of a bank's row");
  list.add("dram.hash", dram.hash, "Mixes higher address bits into the choice of channel and bank");
  list.add("dram.write_buffer", dram.write_buffer, kCount, kDepthRange,
           "Lines that a channel gathers before it turns round to write them");
  const auto timing = [&list](const char* key, uint64_t& field, const char* description) {
    list.add(key, field, kPicoseconds, kTimingRange, description);
  };
  timing("dram.latency", dram.latency, "Round trip through the controller");
  timing("dram.cl", dram.cl, "From a read command to its data");
  timing("dram.rcd", dram.rcd, "From opening a row to accessing it");
  timing("dram.rp", dram.rp, "From closing a row to opening another");
  timing("dram.ras", dram.ras, "Least time that a row stays open");
  timing("dram.rrd", dram.rrd, "Between rows opened on a channel: the larger of tRRD and tFAW/4");
  timing("dram.wr", dram.wr, "From the end of a write to closing its row");
  timing("dram.read_to_write", dram.read_to_write, "Gap on the bus between a read and a write");
  timing("dram.write_to_read", dram.write_to_read, "Gap on the bus between a write and a read");
  timing("dram.rfc", dram.rfc, "Length of a refresh of all banks");
  list.add("dram.refi", dram.refi, kPicoseconds, {100'000, 1'000'000'000}, "Between refreshes");
  list.add("dram.ideal", dram.ideal, "DRAM takes no time; its traffic is still counted");
  list.add("display.bytes", dram.display_bytes, kBytes, {0, kGiB},
           "Read from DRAM, evenly and in order, for each refresh of a display");
  list.add("display.rate", dram.display_rate, kHertz, {1, 1000}, "Refreshes of that display");
}

void check_cache(std::string_view key, const CacheParams& cache, uint32_t line_bytes) {
  const uint64_t set_bytes = uint64_t{line_bytes} * cache.ways;
  if (cache.size % set_bytes != 0) {
    fail("{0}.size ({1} bytes) must be a multiple of its line times {0}.ways ({2} bytes)", key,
         cache.size, set_bytes);
  }
}

/// The host keeps a tag for every line, and clears them all as it starts.
void check_total_lines(const GpuParams& gpu) {
  constexpr uint64_t kMaxLines = uint64_t{1} << 25U;
  const uint64_t each_core = uint64_t{gpu.raster.lists.cache.size} + gpu.texture.l1.cache.size +
                             gpu.load_store.fetch.cache.size + gpu.immediate.color.size +
                             gpu.immediate.depth.size;
  const uint64_t bytes = each_core * (gpu.cores + gpu.vertex.cores) + gpu.vertex.fetch.cache.size +
                         gpu.tiler.cache.size + gpu.l2.cache.size;
  if (bytes / gpu.render.line_bytes > kMaxLines) {
    fail("the caches of all cores hold {} lines of memory.line; the limit is {}",
         bytes / gpu.render.line_bytes, kMaxLines);
  }
}

}  // namespace

void GpuParams::declare(ParameterList& list) {
  list.add("clock", clock, kHertz, {1'000'000, 10'000'000'000}, "Of the cores and the L2");
  list.add("cores", cores, kCount, {1, 128}, "Shader cores, each rendering its own tiles");
  list.add("queue.depth", queue_depth, kCount, kDepthRange,
           "Batches of vertices, stretches of list or groups of warps between two units");
  list.add("queue.latency", queue_latency, kCycles, kLatencyRange, "From one unit to the next");
  list.add("queue.stalls", queue_stalls, kCycles, {0, kLatencyRange.max},
           "For testing a model: delays a random quarter of all items, freed slots and replies "
           "from memory by up to this long");
  render.declare(list);
  declare_geometry(list, *this);
  declare_fragments(list, raster, tile);
  declare_immediate(list, immediate);
  declare_core(list, *this);
  declare_memory(list, *this);
  energy.declare(list);
}

void GpuParams::check() const {
  render.check();
  const uint32_t line = render.line_bytes;
  check_cache("vertex.l1", vertex.fetch.cache, line);
  check_cache("tiler.l1", tiler.cache, line);
  check_cache("lists.l1", raster.lists.cache, line);
  const uint32_t tag_bytes = texture.tag_bytes(line);
  if (!std::has_single_bit(tag_bytes) || tag_bytes < line) {
    fail("texture.l1.line ({} bytes) must be a power of two, and at least memory.line ({})",
         tag_bytes, line);
  }
  if (std::popcount(texture.banks) > 1) {
    fail("texture.l1.banks ({}) must be a power of two", texture.banks);
  }
  check_cache("texture.l1", texture.l1.cache, tag_bytes);
  check_cache("load_store.l1", load_store.fetch.cache, line);
  check_cache("immediate.color", immediate.color, line);
  check_cache("immediate.depth", immediate.depth, line);
  check_cache("l2", l2.cache, line);
  check_total_lines(*this);
  if (shader.threads < render.warp_width) {
    fail("core.threads ({}) must be at least core.warp_width ({})", shader.threads,
         render.warp_width);
  }
  if (dram.interleave < line || dram.interleave > dram.row_bytes) {
    fail("dram.interleave ({} bytes) must lie between memory.line ({}) and dram.row ({})",
         dram.interleave, line, dram.row_bytes);
  }
  if (l2.page != 0 && l2.page < line) fail("memory.page must be 0 or at least memory.line");
  if (2 * dram.rfc > dram.refi) fail("dram.rfc must be at most half of dram.refi");
  if (3 * dram.display_bytes * dram.display_rate > dram.rate * dram.channels * dram.width / 8) {
    fail("display.bytes times display.rate must be at most a third of DRAM's peak bandwidth");
  }
}

}  // namespace tilesim
