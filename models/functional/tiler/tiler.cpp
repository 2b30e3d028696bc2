#include "models/functional/tiler/tiler.hpp"

#include <bit>

#include "models/functional/samples.hpp"

namespace tilesim {
namespace {

constexpr uint32_t kDescriptorBytes = 16;
/// Address space for each part of a buffer. The odd size keeps their starts in different cache
/// sets and DRAM banks.
constexpr uint64_t kRegionBytes = kMaxTilerBuffer + 65 * kMiB + 44 * kKiB;
/// How much an immediate-mode pass gathers on the host before it is drawn.
constexpr uint64_t kImmediateBytes = 32 * kMiB;

/// A visibility stream picks from the draw's own indices, when its vertices are shaded again.
uint32_t descriptor_bytes(const RenderParams& params) {
  const bool implied = params.list_format == ListFormat::kStream &&
                       params.vertex_strategy == VertexStrategy::kPerBin;
  return implied || params.mode == GpuMode::kImmediate ? 0 : kDescriptorBytes;
}

}  // namespace

Tiler::Tiler(const RenderParams& params, DeviceMemory& memory, PrimitiveFilter& filter)
    : lists(params),
      coarse_depth(params),
      params_(params),
      filter_(filter),
      immediate_(params.mode == GpuMode::kImmediate),
      line_bits_(std::countr_zero(params.line_bytes)),
      descriptor_bytes_(descriptor_bytes(params)),
      capacity_(immediate_ ? kImmediateBytes : params.tiler_buffer),
      levels_(params) {
  for (const auto part :
       {&Region::lists, &Region::descriptors, &Region::vertices, &Region::varyings}) {
    for (Region& region : regions_) region.*part = memory.reserve(kRegionBytes);
  }
  for (Region& region : regions_) region.coarse_depth = memory.reserve(33 * kMiB);
}

void Tiler::begin_pass(const Framebuffer& framebuffer) {
  framebuffer_ = &framebuffer;
  if (!immediate_) levels_.begin_pass(framebuffer);
  coarse_depth.begin_pass(framebuffer);
  vertex_words.clear();
  reset();
}

void Tiler::reset() {
  region_ = &regions_[region_ == regions_.data() ? 1 : 0];
  lists.reset(levels_.bins(), region_->lists);
  coarse_depth.reset(region_->coarse_depth);
  primitives_.clear();
  layers_.clear();
  vertex_address_ = region_->vertices;
  vertex_bytes_ = varying_bytes_ = kept_on_host_ = 0;
}

/// The kept vertices are those that the post-transform cache may still refer to. They do not count
/// toward filling the buffer, so that even the smallest one makes progress.
void Tiler::restart(DrawContext& draw, uint32_t stored, uint32_t kept) {
  reset();
  const size_t words = kept == 0 ? 0 : size_t{kept} * draw.linked->record_words;
  const size_t dropped = vertex_words.size() - words;
  std::ranges::copy(vertex_words.view().last(words), vertex_words.view().begin());
  vertex_words.truncate(words);
  if (draw.linked == nullptr) return;
  draw.first_word -= dropped;
  vertex_address_ += uint64_t{kept} * draw.linked->stored_bytes;
  draw.vertex_address = vertex_address_ - uint64_t{stored} * draw.linked->stored_bytes;
}

bool Tiler::grow(GeometryBatch& batch) {
  if (params_.overflow != Overflow::kGrow || immediate_) return false;
  for (; used() >= capacity_ && capacity_ < kMaxTilerBuffer; ++batch.growths) {
    capacity_ = std::min(capacity_ + params_.growth, kMaxTilerBuffer);
  }
  return used() < capacity_;
}

MemoryRange Tiler::add_vertices(uint64_t bytes) {
  if (immediate_) {
    kept_on_host_ += bytes;
    return {};
  }
  vertex_bytes_ += bytes;
  return {vertex_address_ + vertex_bytes_ - bytes, bytes};
}

MemoryRange Tiler::add_varyings(uint64_t bytes) {
  varying_bytes_ += bytes;
  return {region_->varyings + varying_bytes_ - bytes, bytes};
}

Count Tiler::add(uint32_t layer, GeometryBatch& batch, Counts& counts) {
  const Primitive& primitive = next_primitive();
  const DrawContext& draw = *primitive.draw;
  if (layer >= framebuffer_->pass.layers) {
    // Vulkan leaves this open, and Zink counts on a draw going to the last layer.
    if (draw.cleared != nullptr) return Count::kOutside;
    layer = framebuffer_->pass.layers - 1;
  }
  if (primitive.has_area() && !params_.filter.is_default()) {
    const bool kept = filter_.keeps(primitive, filter_charge);
    batch.filter_cycles += std::exchange(filter_charge.cycles, 0);
    if (!kept) return Count::kFiltered;
  }
  if (immediate_) {
    primitives_.grow(1);
    layers_.push(layer);
    kept_on_host_ += sizeof(Primitive);
    ++batch.binned;
    ++counts[Count::kBinned];
    return Count::kBinned;
  }
  if (draw.builds_coarse_depth && primitive.has_area()) {
    batch.depth_blocks += coarse_depth.build(primitive, lists.writes);
  }
  const bool large = params_.split != 0 && primitive.has_area() &&
                     std::max(primitive.bounds.width(), primitive.bounds.height()) > params_.split;
  return (large ? split(layer, batch, counts) : bin(layer, batch, counts)) ? Count::kBinned
                                                                           : Count::kNoSample;
}

/// Cuts along a grid on the screen. The pieces keep the edges and planes of the whole, so that no
/// pixel changes.
bool Tiler::split(uint32_t layer, GeometryBatch& batch, Counts& counts) {
  const Primitive whole = next_primitive();
  const auto side = static_cast<int32_t>(params_.split);
  bool binned = false;
  for (int32_t y = whole.bounds.top & -side; y <= whole.bounds.bottom; y += side) {
    for (int32_t x = whole.bounds.left & -side; x <= whole.bounds.right; x += side) {
      Primitive& piece = next_primitive() = whole;
      piece.bounds = whole.bounds & PixelBox::of(x, y, x + side - 1, y + side - 1);
      if (!piece.reaches(piece.bounds, whole.draw->samples)) continue;
      ++batch.pieces;
      binned |= bin(layer, batch, counts);
    }
  }
  return binned;
}

bool Tiler::bin(uint32_t layer, GeometryBatch& batch, Counts& counts) {
  const Primitive& primitive = next_primitive();
  const size_t index = levels_.choose(primitive.bounds);
  const BinLevel& level = levels_.all()[index];
  const PixelBox span = level.span(primitive.bounds);
  const uint32_t spanned = span.width() * span.height();
  const bool tests =
      params_.bin_test != BinTest::kBoundingBox && spanned > 1 && primitive.has_area();
  if (tests) batch.bin_tests += spanned;

  const int64_t inset =
      params_.bin_test == BinTest::kCorners ? 0 : sample_inset(primitive.draw->samples);
  const int64_t width = int64_t{kSubpixels} * level.size.width;
  const int64_t height = int64_t{kSubpixels} * level.size.height;
  uint32_t references = 0;
  for (int32_t row = span.top; row <= span.bottom; ++row) {
    for (int32_t column = span.left; column <= span.right; ++column) {
      if (tests && !primitive.reaches({column * width + inset, row * height + inset,
                                       (column + 1) * width - inset, (row + 1) * height - inset})) {
        continue;
      }
      lists.append(level.bin(column, row, layer), primitives_.size());
      ++references;
    }
  }
  if (references == 0) return false;
  if (batch.descriptors.bytes == 0) {
    batch.descriptors.address = region_->descriptors + primitives_.size() * descriptor_bytes_;
  }
  batch.descriptors.bytes += descriptor_bytes_;
  batch.references += references;
  ++batch.binned;
  counts[Count::kReferences] += references;
  ++counts[Count::kBinned];
  work.references[index] += references;
  primitives_.grow(1);
  return true;
}

/// Packed lists take a second walk: a prefix sum over the counts, then each primitive is read back,
/// tested again and written to its places.
void Tiler::add_filling(std::vector<GeometryBatch>& batches, Arena& arena) {
  for (Line line = lists.header_line(0); line <= lists.header_line(levels_.bins() - 1); ++line) {
    lists.writes.push(line);
  }
  const size_t counted = batches.size();
  size_t entry = 0;
  uint32_t headers = levels_.bins();
  for (size_t i = 0; i < counted; ++i) {
    const GeometryBatch first = batches[i];
    if (first.references == 0) continue;
    for (uint32_t k = 0; k < first.references; ++k) lists.writes.push(lists.entry_line(entry++));
    batches.push_back({.draw = first.draw,
                       .descriptor_reads = first.descriptors,
                       .binned = first.binned,
                       .bin_tests = first.bin_tests + std::exchange(headers, 0),
                       .references = first.references,
                       .list_writes = lists.writes.take(arena)});
  }
  lists.writes.clear();
}

TilerWork Tiler::finish(std::vector<GeometryBatch>& batches, Arena& arena) {
  if (!immediate_) {
    lists.finish();
    if (params_.list_format == ListFormat::kPacked) add_filling(batches, arena);
    work.list_bytes = lists.header_bytes() + lists.body_bytes();
    work.buffer_bytes = used();
  }
  return std::exchange(work, {});
}

}  // namespace tilesim
