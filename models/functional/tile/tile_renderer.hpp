#pragma once

#include "models/functional/tile/repeated_vertices.hpp"
#include "models/functional/tile/tile_memory.hpp"
#include "models/functional/tiler/tile_list.hpp"

namespace tilesim {

/// Renders tiles from their bin lists. Each thread has its own.
class TileRenderer {
 public:
  explicit TileRenderer(const RenderParams& params)
      : tile_(params), repeated_(params), skips_untouched_(params.skip_untouched) {}

  void begin(const TileSweep& sweep);
  void render(TilePlace place, TileWork& work, Arena& arena);
  /// By draw, since `begin`.
  [[nodiscard]] std::span<const Counts> counts() const { return tile_.counts; }

 private:
  void draw_list();
  void read_entries(size_t end);
  void draw_binned(const Primitive& primitive);
  void switch_to(const DrawContext* draw);
  void finish_subpasses(uint32_t end);
  [[nodiscard]] bool is_untouched() const;
  bool is_unchanged(size_t attachment, TilePlace place);

  TileState tile_;
  TileList list_;
  size_t entries_read_ = 0;
  size_t first_lines_ = 0;  ///< Those of `list_lines` that come before the entries'.
  RepeatedVertices repeated_;
  bool skips_untouched_;
  const TileSweep* sweep_ = nullptr;
  const DrawContext* draw_ = nullptr;  ///< That is being rasterized.
  uint32_t subpass_ = 0;
  AttachmentRanges loads_;
  AttachmentRanges stores_;
};

}  // namespace tilesim
