#include "models/functional/tile/tile_state.hpp"

#include <utility>

#include "models/base/error.hpp"
#include "models/functional/immediate/pixel_log.hpp"
#include "models/functional/simd/kernels.hpp"
#include "models/functional/tile/tile_memory.hpp"

namespace tilesim {

void TileState::begin_sweep(const TileSweep& sweep, size_t tiles) {
  framebuffer = &sweep.framebuffer;
  tiler = &sweep.tiler;
  size = framebuffer->tile;
  pixels = size.width * size.height;
  if (tiles * pixels > UINT32_MAX) fail("a pass is too large for immediate mode");
  plane_words = tiles * pixels;
  const size_t bytes = size_t{std::max(framebuffer->planes, 1U)} * plane_words * sizeof(uint32_t);
  if (memory.size() < bytes) memory = Storage(bytes);
  quads = {};  // A vector is loaded through the unused offsets too, so they must lie in a plane.
  hidden.begin_sweep(pixels);
  counts.assign(sweep.draws, {});
  machine.tile = this;
  machine.unload();
}

void TileState::draw_primitive(const Primitive& primitive, bool sets_up) {
  /// The most that the timing model moves from unit to unit at once.
  constexpr uint16_t kSlicePrimitives = 16;
  if (slice.primitives == kSlicePrimitives) close_slice();
  slice.primitives += sets_up ? 1 : 0;
  const DrawContext& source = *primitive.draw;
  const PixelBox part = primitive.bounds & box;
  if (source.cleared == nullptr) {
    if (primitive.reaches(part, source.samples)) kernels().rasterize(*this, primitive);
    return;
  }
  clear_tile(*this, *source.cleared, part, source.clear_value, source.clear_mask);
  slice.blocks += (part.right / kBlockSide - part.left / kBlockSide + 1) *
                  (part.bottom / kBlockSide - part.top / kBlockSide + 1);
  if (pixel_log != nullptr) pixel_log->add_box(*source.cleared, part);
}

void TileState::switch_to(const DrawContext* next) {
  if (quads.count != 0) kernels().shade(*this);
  draw = next;
  fetched = nullptr;
  if (next != nullptr) vertex_lines.append(next->fragment.uniform_lines);
}

void TileState::queue(const Quad& quad) {
  if (quad.primitive->draw != draw) switch_to(quad.primitive->draw);
  if (quad.primitive != fetched) fetch_varyings(*quad.primitive);
  quads.offset[quads.count] = quad.offset;
  quads.position[quads.count] = quad.position;
  quads.coverage[quads.count] = quad.coverage;
  quads.primitive[quads.count] = quad.primitive;
  if (++quads.count == kBatchQuads) kernels().shade(*this);
}

/// When it `continues` a record, the line that holds the bytes before it has been read already.
inline void TileState::fetch(uint64_t address, uint32_t bytes, bool continues) {
  const uint32_t line_bits = machine.line_bits;
  const Line first = continues ? ((address - 1) >> line_bits) + 1 : address >> line_bits;
  const Line end = ((address + bytes - 1) >> line_bits) + 1;
  const bool repeats = !vertex_lines.empty() && vertex_lines.back() == first && first != end;
  const Line from = first + (repeats ? 1 : 0);
  // Most records lie on two lines or fewer, and writing both takes no branch.
  Line* const lines = vertex_lines.room(end - from + 2);
  lines[0] = from;
  lines[1] = from + 1;
  for (Line i = 2; i < end - from; ++i) lines[i] = from + i;
  vertex_lines.grow(end - from);
}

void TileState::fetch_positions(const Primitive& primitive) {
  const DrawContext& source = *primitive.draw;
  for (const uint32_t vertex : primitive.vertices) {
    fetch(source.vertex_address + uint64_t{vertex} * source.linked->stored_bytes,
          source.linked->position_bytes, false);
  }
}

void TileState::fetch_varyings(const Primitive& primitive) {
  fetched = &primitive;
  const DrawContext& source = *primitive.draw;
  const LinkedPipeline& linked = *source.linked;
  if (linked.varying_bytes == 0 || linked.strategy == VertexStrategy::kPerBin ||
      pixel_log != nullptr) {
    return;
  }
  for (const uint32_t vertex : primitive.vertices) {
    if (linked.strategy == VertexStrategy::kOnce) {
      fetch(source.vertex_address + uint64_t{vertex} * linked.stored_bytes + linked.position_bytes,
            linked.varying_bytes, true);
    } else {
      const uint32_t* extra = tiler->record(source, vertex) + linked.shaded_words;
      fetch(tiler->varying_region() + extra[LinkedPipeline::kVaryingsWord], linked.varying_bytes,
            false);
    }
  }
}

void TileState::close_slice() {
  const auto since = [this](size_t which, size_t total) {
    return static_cast<uint32_t>(total - std::exchange(sliced_lines_[which], total));
  };
  slice.list_lines = since(0, list_lines.size());
  slice.vertex_lines = since(1, vertex_lines.size());
  slice.pixel_lines = since(2, pixel_lines.size());
  if ((slice.entries | slice.primitives | slice.list_lines | slice.vertex_lines |
       slice.pixel_lines | slice.blocks | slice.warps) != 0) {
    slices.push(slice);
  }
  slice = {};
}

void TileState::take_record(TileWork& work, Arena& arena) {
  close_slice();
  work.slices = slices.take(arena);
  work.list_lines = list_lines.take(arena);
  work.vertex_lines = vertex_lines.take(arena);
  work.pixel_lines = pixel_lines.take(arena);
  work.shading = shading.take(arena);
  sliced_lines_ = {};
}

}  // namespace tilesim
