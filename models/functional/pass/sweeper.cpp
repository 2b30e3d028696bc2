#include "models/functional/pass/sweeper.hpp"

namespace tilesim {
namespace {

/// Small enough that a band's records are still in the host's caches when they are timed.
constexpr size_t kBandBytes = 512 * kKiB;
constexpr size_t kFirstBandPixels = 16384;
constexpr size_t kTaskPixels = 2048;

size_t tiles_in(size_t pixels, Size2 tile) {
  return divide_up(pixels, size_t{tile.width} * tile.height);
}

size_t record_bytes(std::span<const TileWork> tiles) {
  size_t bytes = tiles.size_bytes();
  for (const TileWork& tile : tiles) {
    bytes += tile.slices.size_bytes() + tile.list_lines.size_bytes() +
             tile.vertex_lines.size_bytes() + tile.shading.warps.size_bytes() +
             tile.shading.steps.size_bytes() + tile.shading.lines.size_bytes();
  }
  return bytes;
}

}  // namespace

Sweeper::Sweeper(const RenderParams& params, DeviceMemory& memory, Compressor& compressor,
                 CounterList& counters, unsigned threads)
    : params_(params),
      compressor_(compressor),
      pool_(threads),
      skipper_(params.skipper.make()),
      signature_address_(memory.reserve(Charge::kMemoryBytes)) {
  skipper_->declare_counters(counters);
  if (params.mode == GpuMode::kImmediate) {
    for (uint32_t i = 0; i < params.immediate_cores; ++i) cores_.emplace_back(params, i);
  } else {
    for (unsigned i = 0; i < pool_.size(); ++i) renderers_.emplace_back(params);
  }
}

void Sweeper::begin_frame(uint32_t number) {
  signatures_.begin_frame();
  skipper_->begin_frame(number);
}

void Sweeper::run(size_t count, bool in_order, const WorkerPool::Task& task) {
  if (!in_order) {
    pool_.run(count, task);
    return;
  }
  for (size_t index = 0; index < count; ++index) task(0, index);
}

void Sweeper::open_signatures(TileSweep& sweep) {
  sweep.signature_address = signature_address_;
  for (const TileAttachment& attachment : sweep.framebuffer.attachments) {
    sweep.signatures.push_back(stores(sweep, attachment) && attachment.is_color()
                                   ? signatures_.open(sweep.framebuffer, attachment)
                                   : TileSignatures::Target{});
  }
}

void Sweeper::sweep(TileSweep sweep, PassWork work, const Arenas& arenas, const PassSink& sink) {
  const bool tiled = cores_.empty();
  std::vector<uint8_t> skipped(sweep.framebuffer.tile_count());
  compressor_.check_images();
  if (tiled) {
    if (params_.skip_unchanged) open_signatures(sweep);
    skipper_->choose(sweep, skipped, work.charges[1]);
    for (TileRenderer& renderer : renderers_) renderer.begin(sweep);
  }
  const size_t rendered = std::ranges::count(skipped, 0);
  if (rendered != skipped.size()) work.skipped = skipped;

  // The sizes of compressed blocks go with the pass, and are known only after its last tile.
  if (tiled && sink.takes_bands && params_.compression == Compression::kNone) {
    work.later_tiles = skipped.size();
    sink.job({std::move(work), arenas});
    render_bands(sweep, skipped, sink.job);
    if (rendered != 0) note_stores(sweep);
  } else {
    if (tiled) {
      work.tiles.resize(skipped.size());
      render_tiles(sweep, skipped, 0, work.tiles, *arenas);
    } else {
      render_immediately(sweep, work, *arenas);
    }
    for (size_t i = 0; const Counts& added : counts(sweep.draws)) work.draws[i++].counts += added;
    if (rendered != 0) note_stores(sweep);
    sink.job({std::move(work), arenas});
  }
  signatures_.close();
  skipper_->end_sweep();
}

void Sweeper::note_stores(const TileSweep& sweep) {
  const Framebuffer& framebuffer = sweep.framebuffer;
  for (const TileAttachment& attachment : framebuffer.attachments) {
    if (stores(sweep, attachment)) attachment.surface->touch();
  }
  for (const TileAttachment& attachment : framebuffer.attachments) {
    if (stores(sweep, attachment) && params_.compression != Compression::kNone) {
      compressor_.compress(attachment, framebuffer.area);
    }
  }
}

std::vector<Counts> Sweeper::counts(size_t draws) const {
  std::vector<Counts> sums(draws);
  const auto add = [&](const auto& workers) {
    for (const auto& worker : workers) {
      for (size_t i = 0; i < draws; ++i) sums[i] += worker.counts()[i];
    }
  };
  add(renderers_);
  add(cores_);
  return sums;
}

void Sweeper::render_tiles(const TileSweep& sweep, std::span<const uint8_t> skipped, size_t first,
                           std::span<TileWork> tiles, std::span<Arena> arenas) {
  const size_t step = tiles_in(kTaskPixels, sweep.framebuffer.tile);
  run(divide_up(tiles.size(), step), sweep.in_order, [&](unsigned worker, size_t task) {
    for (size_t i = task * step; i < std::min(tiles.size(), (task + 1) * step); ++i) {
      if (skipped[first + i] != 0) continue;
      renderers_[worker].render(sweep.framebuffer.place_of(first + i), tiles[i], arenas[worker]);
    }
  });
}

void Sweeper::render_bands(const TileSweep& sweep, std::span<const uint8_t> skipped,
                           const JobSink& sink) {
  const size_t fewest = tiles_in(kTaskPixels, sweep.framebuffer.tile) * pool_.size();
  size_t step = tiles_in(kFirstBandPixels, sweep.framebuffer.tile) * pool_.size();
  for (size_t first = 0; first < skipped.size();) {
    TileBand band{std::vector<TileWork>(std::min(step, skipped.size() - first))};
    const Arenas arenas = new_arenas();
    render_tiles(sweep, skipped, first, band.tiles, *arenas);
    first += band.tiles.size();
    step = std::clamp(band.tiles.size() * kBandBytes * pool_.size() / record_bytes(band.tiles),
                      fewest, 2 * step);
    if (first == skipped.size()) band.draws = counts(sweep.draws);
    sink({std::move(band), arenas});
  }
}

void Sweeper::render_immediately(const TileSweep& sweep, PassWork& work, std::span<Arena> arenas) {
  work.tiles.resize(ImmediateCore::rounds(sweep, work.geometry.size(), cores_.size()) *
                    cores_.size());
  run(cores_.size(), sweep.in_order,
      [&](unsigned worker, size_t core) { cores_[core].draw(sweep, work, arenas[worker]); });
  // Only now, since a draw may sample what its own pass will replace.
  run(sweep.partial ? 0 : cores_.size(), sweep.in_order,
      [&](unsigned worker, size_t core) { cores_[core].store(work, arenas[worker]); });
}

}  // namespace tilesim
