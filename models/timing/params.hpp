#pragma once

#include <cstdint>

#include "models/base/math.hpp"
#include "models/energy/energy.hpp"
#include "models/functional/params.hpp"
#include "models/timing/policy/tile_policies.hpp"
#include "models/timing/texture/replacement.hpp"

/// Every setting of the GPU. The initial values are the `default` preset, and params.cpp says what
/// each one means. A rate is in items per cycle.
namespace tilesim {

struct CacheParams {
  uint64_t size = 16 * kKiB;
  uint32_t ways = 4;
};

/// The front of a unit that reads memory ahead of its own work.
struct FetchParams {
  CacheParams cache;
  uint32_t rate = 1;
  uint32_t misses = 32;
  uint32_t queue = 8;
  bool ideal = false;
};

enum class Overlap : uint8_t { kNone, kPasses, kFrames };

struct CommandParams {
  Overlap overlap = Overlap::kNone;
  uint32_t job_cycles = 500;
  uint32_t draw_cycles = 50;
  uint32_t descriptor_bytes = 256;
};

struct VertexParams {
  uint32_t cores = 0;
  FetchParams fetch{.misses = 64};
  uint32_t index_rate = 3;
  uint32_t attribute_rate = 4;
  uint32_t meshlet_cycles = 8;
};

struct TilerParams {
  uint32_t cull_cycles = 1;
  uint32_t clip_cycles = 24;
  uint32_t split_cycles = 4;
  uint32_t primitive_cycles = 2;
  uint32_t depth_rate = 4;
  uint32_t growth_cycles = 80'000;
  uint32_t test_rate = 4;
  uint32_t reference_cycles = 1;
  uint32_t write_rate = 64;
  CacheParams cache;
};

struct RasterParams {
  FetchParams lists;
  uint32_t entry_cycles = 1;
  uint32_t setup_cycles = 4;
  uint32_t block_rate = 1;
  uint32_t quad_rate = 1;
  uint32_t depth_rate = 4;
  uint32_t blend_rate = 2;
  uint32_t blend_read_rate = 2;
  uint32_t blend_samples = 4;
};

struct TileMemoryParams {
  uint32_t buffers = 4;
  uint32_t lookahead = 2;
  uint32_t rate = 16;
  PolicyChoice<TileTraversal> order;
  PolicyChoice<TileAssignment> assignment;
};

struct ImmediateParams {
  uint32_t primitive_cycles = 1;
  uint32_t batches = 16;
  CacheParams color;
  CacheParams depth;
  uint32_t rate = 2;
  uint32_t misses = 64;
  uint32_t queue = 16;
};

enum class PipeSharing : uint8_t { kThree, kTwo, kOne };

struct ShaderParams {
  uint32_t threads = 1024;
  uint32_t registers = 32;
  uint32_t shared_memory = 32 * kKiB;
  uint32_t warp_group = 4;
  uint32_t fma_rate = 32;
  uint32_t half_rate = 32;
  bool half_pairs = true;
  PipeSharing pipes = PipeSharing::kThree;
  uint32_t unpaired_percent = 0;
  uint32_t branch_rate = 32;
  uint32_t simple_rate = 32;
  uint32_t special_rate = 8;
  uint32_t local_rate = 16;
  uint32_t varying_rate = 16;
  uint32_t latency = 12;
};

enum class CachedTexels : uint8_t { kCompressed, kDecoded };

struct TextureParams {
  FetchParams l1{.cache = {.size = 32 * kKiB}, .rate = 4, .misses = 64, .queue = 16};
  uint32_t rate = 4;
  uint32_t latency = 32;
  uint32_t wide_passes = 1;
  uint32_t compare_passes = 0;
  uint32_t decode_rate = 128;
  uint32_t line = 0;
  uint32_t banks = 0;
  uint32_t sharing = 1;
  CachedTexels holds = CachedTexels::kCompressed;
  PolicyChoice<Replacement> replacement;
  bool analysis = false;
  uint64_t budget = 0;
  uint64_t hitch = 1'000'000'000;  ///< In picoseconds.

  /// What one tag of the cache stands for.
  [[nodiscard]] uint32_t tag_bytes(uint32_t memory_line) const {
    return line != 0 ? line : memory_line;
  }
};

struct LoadStoreParams {
  FetchParams fetch{.queue = 16};
  uint32_t latency = 16;
};

struct TransferParams {
  uint32_t rate = 32;
  uint32_t filter_rate = 4;
  uint32_t queue = 4;
};

constexpr uint32_t kMostL2Slices = 8;

struct L2Params {
  CacheParams cache{.size = 512 * kKiB};
  uint32_t slices = 2;
  uint32_t rate = 64;
  uint32_t port_rate = 32;
  uint32_t port_lines = 64;
  uint32_t latency = 40;
  uint32_t misses = 128;
  bool write_through = true;
  uint32_t page = 0;
  bool ideal = false;
};

struct BusParams {
  uint32_t width = 64;
  uint64_t latency = 40'000;  ///< In picoseconds.
  bool ideal = false;
};

/// Times are in picoseconds.
struct DramParams {
  uint64_t rate = 3'200'000'000;
  uint32_t channels = 4;
  uint32_t width = 16;
  uint32_t interleave = 256;
  uint32_t banks = 8;
  uint32_t row_bytes = 2 * kKiB;
  bool hash = true;
  uint32_t write_buffer = 32;
  uint64_t latency = 20'000;
  uint64_t cl = 17'500;
  uint64_t rcd = 18'125;
  uint64_t rp = 18'125;
  uint64_t ras = 42'500;
  uint64_t rrd = 10'000;
  uint64_t wr = 26'875;
  uint64_t read_to_write = 10'000;
  uint64_t write_to_read = 18'750;
  uint64_t rfc = 280'000;
  uint64_t refi = 3'904'000;
  bool ideal = false;
  uint64_t display_bytes = 0;
  uint64_t display_rate = 60;
};

struct GpuParams {
  uint64_t clock = 800'000'000;
  uint32_t cores = 4;
  uint32_t queue_depth = 4;
  uint32_t queue_latency = 4;
  uint32_t queue_stalls = 0;
  RenderParams render;
  CommandParams command;
  VertexParams vertex;
  TilerParams tiler;
  RasterParams raster;
  TileMemoryParams tile;
  ImmediateParams immediate;
  ShaderParams shader;
  TextureParams texture;
  LoadStoreParams load_store;
  TransferParams transfer;
  L2Params l2;
  BusParams bus;
  DramParams dram;
  EnergyParams energy;

  [[nodiscard]] bool tiled() const { return render.mode == GpuMode::kTiled; }
  /// All that the functional model depends on.
  [[nodiscard]] RenderParams rendering() const {
    RenderParams all = render;
    if (!tiled()) all.immediate_cores = cores;
    return all;
  }
  /// Tiles, or shares of batches, that a core works on at once; and with those that it holds ready.
  [[nodiscard]] uint32_t tiles_open() const { return tiled() ? tile.buffers : immediate.batches; }
  [[nodiscard]] uint32_t tiles_held() const {
    return tiles_open() + (tiled() ? tile.lookahead : 0);
  }

  /// Declares every setting, those of `render` included.
  void declare(ParameterList& list);

  /// Raises Error, naming the keys, for settings that contradict each other or cannot be simulated.
  void check() const;
};

}  // namespace tilesim
