#pragma once

#include "models/functional/tiler/bin_levels.hpp"
#include "models/functional/tiler/bin_lists.hpp"
#include "models/functional/tiler/coarse_depth.hpp"

namespace tilesim {

/// Bins primitives into the tiler's buffer, which holds shaded vertices, a descriptor of each
/// primitive, and the lists that tiles are rendered from. There are two such buffers, used in turn.
/// In immediate mode it only keeps the primitives, in order, and none of this is in simulated
/// memory.
class Tiler {
 public:
  Tiler(const RenderParams& params, DeviceMemory& memory, PrimitiveFilter& filter);

  void begin_pass(const Framebuffer& framebuffer);
  /// Empties the buffer of all but the last `kept` of the draw's `stored` vertices.
  void restart(DrawContext& draw, uint32_t stored, uint32_t kept);
  /// Grows the buffer where the settings allow it. Returns false if it is full even so.
  bool make_room(GeometryBatch& batch) { return used() < capacity_ || grow(batch); }

  /// Room for a primitive, which `add` then takes in.
  Primitive& next_primitive() { return *primitives_.room(1); }
  /// Returns kBinned, or else why it was dropped. Counts the work in `batch`.
  Count add(uint32_t layer, GeometryBatch& batch, Counts& counts);
  /// Takes simulated memory for shaded vertices.
  MemoryRange add_vertices(uint64_t bytes);
  /// The same, for varyings that are shaded apart.
  MemoryRange add_varyings(uint64_t bytes);
  /// Makes the lists ready to read, and appends the batches that this takes.
  TilerWork finish(std::vector<GeometryBatch>& batches, Arena& arena);

  [[nodiscard]] const uint32_t* record(const DrawContext& draw, uint32_t vertex) const {
    return &vertex_words[draw.first_word + size_t{vertex} * draw.linked->record_words];
  }
  [[nodiscard]] uint32_t* record(const DrawContext& draw, uint32_t vertex) {
    return &vertex_words[draw.first_word + size_t{vertex} * draw.linked->record_words];
  }
  [[nodiscard]] std::span<const Primitive> primitives() const { return primitives_.view(); }
  [[nodiscard]] const Framebuffer& framebuffer() const { return *framebuffer_; }
  [[nodiscard]] std::span<const BinLevel> levels() const { return levels_.all(); }
  /// Zero where primitives have no descriptors.
  [[nodiscard]] Line descriptor_line(uint64_t primitive) const {
    if (descriptor_bytes_ == 0) return 0;
    return (region_->descriptors + primitive * descriptor_bytes_) >> line_bits_;
  }
  /// Of each primitive, in immediate mode.
  [[nodiscard]] std::span<const uint32_t> layers() const { return layers_.view(); }
  /// Varyings lie less than 4 GiB above this.
  [[nodiscard]] uint64_t varying_region() const { return regions_[0].varyings; }

  Scratch<uint32_t> vertex_words;
  BinLists lists;
  CoarseDepth coarse_depth;
  TilerWork work;
  Charge filter_charge;

 private:
  struct Region {
    uint64_t lists = 0;
    uint64_t descriptors = 0;
    uint64_t vertices = 0;
    uint64_t varyings = 0;
    uint64_t coarse_depth = 0;
  };

  void reset();
  [[nodiscard]] uint64_t used() const {
    return lists.body_bytes() + primitives_.size() * descriptor_bytes_ + vertex_bytes_ +
           varying_bytes_ + kept_on_host_;
  }
  bool grow(GeometryBatch& batch);
  bool split(uint32_t layer, GeometryBatch& batch, Counts& counts);
  bool bin(uint32_t layer, GeometryBatch& batch, Counts& counts);
  void add_filling(std::vector<GeometryBatch>& batches, Arena& arena);

  const RenderParams& params_;
  PrimitiveFilter& filter_;
  const bool immediate_;
  const uint32_t line_bits_;
  const uint32_t descriptor_bytes_;
  std::array<Region, 2> regions_;
  const Region* region_ = regions_.data();
  uint64_t capacity_;
  const Framebuffer* framebuffer_ = nullptr;
  BinLevels levels_;
  Scratch<Primitive> primitives_;
  Scratch<uint32_t> layers_;
  uint64_t vertex_address_ = 0;
  uint64_t vertex_bytes_ = 0;
  uint64_t varying_bytes_ = 0;
  uint64_t kept_on_host_ = 0;  ///< In immediate mode, what stands in for all the other bytes.
};

}  // namespace tilesim
