#pragma once

#include <unordered_map>

#include "models/functional/tile/tile_sweep.hpp"
#include "models/functional/tiler/tile_list.hpp"

namespace tilesim {

/// Signs everything that decides a tile's result: clear values, and each primitive that reaches it
/// with its vertices, state, uniforms and textures.
class TileInputs {
 public:
  explicit TileInputs(const TileSweep& sweep);

  /// False when the results also depend on what the attachments held before.
  [[nodiscard]] bool complete() const { return pass_ != TileSignatures::kUnknown; }
  /// kUnknown where a shader writes memory.
  uint64_t signature(TilePlace place);
  /// The list entries signed so far.
  [[nodiscard]] uint64_t entries() const { return entries_; }

 private:
  uint64_t of_primitive(const Primitive& primitive);
  uint64_t of_draw(const DrawContext& draw);
  void add_resources(const BoundShader& shader);

  template <class... Items>
  void add(const Items&... items) {
    (bytes_.append(std::as_bytes(std::span(&items, 1))), ...);
  }
  uint64_t sign();

  const TileSweep& sweep_;
  uint64_t pass_ = TileSignatures::kUnknown;
  uint64_t entries_ = 0;
  std::vector<uint64_t> draws_;
  std::vector<uint64_t> primitives_;
  std::unordered_map<const std::byte*, std::pair<uint32_t, Hash>> buffers_;
  Scratch<std::byte> bytes_;
  Scratch<uint64_t> list_;
  TileList binned_;
};

}  // namespace tilesim
