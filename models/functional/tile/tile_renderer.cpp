#include "models/functional/tile/tile_renderer.hpp"

#include "models/base/error.hpp"

namespace tilesim {

void TileRenderer::begin(const TileSweep& sweep) {
  sweep_ = &sweep;
  tile_.begin_sweep(sweep, 1);
  list_.begin(sweep.tiler);
}

void TileRenderer::render(TilePlace place, TileWork& work, Arena& arena) {
  const auto& attachments = sweep_->framebuffer.attachments;
  tile_.move_to(place);
  list_.move_to(place);
  const bool untouched = skips_untouched_ && is_untouched();
  const auto stays = [&](const TileAttachment& attachment) {
    return untouched && (sweep_->resumes || attachment.load_mask == kAllBits);
  };
  for (const TileAttachment& attachment : attachments) {
    if (stays(attachment)) continue;
    load_tile(tile_, attachment, sweep_->resumes ? attachment.spill_mask : attachment.load_mask,
              loads_.of(attachment));
  }
  draw_list();
  for (size_t i = 0; i < attachments.size(); ++i) {
    const TileAttachment& attachment = attachments[i];
    const TexelWords& mask = sweep_->partial ? attachment.spill_mask : attachment.store_mask;
    if (no_bits(mask) || stays(attachment)) continue;
    const bool unchanged = !sweep_->signatures.empty() && is_unchanged(i, place);
    Scratch<MemoryRange>& ranges = stores_.of(attachment);
    const size_t before = ranges.size();
    // The host stores it all the same, so that the image does not rest on a hash.
    store_tile(tile_, attachment, mask, ranges);
    if (!unchanged) continue;
    ranges.truncate(before);
    ++work.unchanged;
  }
  loads_.take(work.color_loads, work.depth_loads, arena);
  stores_.take(work.color_stores, work.depth_stores, arena);
  tile_.take_record(work, arena);
}

bool TileRenderer::is_untouched() const {
  const auto resolves = [](const Subpass& subpass) { return !subpass.resolves.empty(); };
  if (std::ranges::any_of(sweep_->framebuffer.pass.subpasses, resolves)) return false;
  return list_.size() == list_.find_touching([this](const Primitive& primitive) {
    return primitive.reaches(primitive.bounds & tile_.box, primitive.draw->samples);
  });
}

/// Transaction elimination. The signature is read with the tile, and written if it has changed.
bool TileRenderer::is_unchanged(size_t attachment, TilePlace place) {
  const TileSignatures::Target& target = sweep_->signatures[attachment];
  if (target.values.empty()) return false;
  const TileAttachment& source = sweep_->framebuffer.attachments[attachment];
  const size_t words = size_t{source.samples} * source.codec.words * tile_.pixels;
  const std::array<uint64_t, 2> parts{
      TileSignatures::of(std::as_bytes(std::span(tile_.plane(source, 0, 0), words))),
      std::bit_cast<uint64_t>(tile_.box)};
  const uint64_t signature = TileSignatures::of(std::as_bytes(std::span(parts)));
  const MemoryRange stored{
      sweep_->signature_address +
          (target.offset + target.index(place) * TileSignatures::kBytes) % Charge::kMemoryBytes,
      TileSignatures::kBytes};
  loads_.of(source).push(stored);
  if (std::exchange(target.at(place), signature) == signature) return true;
  stores_.of(source).push(stored);
  return false;
}

void TileRenderer::draw_list() {
  subpass_ = sweep_->first_subpass;
  entries_read_ = 0;
  list_.add_first_lines(tile_.list_lines);
  first_lines_ = tile_.list_lines.size();
  std::ranges::copy(list_.lines(), tile_.list_lines.room(list_.lines().size()));
  with_place([this] { return name_of(tile_.draw); },
             [this] {
               for (size_t first = 0; first < list_.size(); first += TileList::kStretch) {
                 for (const uint32_t offset : list_.touching(first)) {
                   read_entries(first + offset + 1);
                   draw_binned(list_[first + offset]);
                 }
               }
               read_entries(list_.size());
               switch_to(nullptr);
             });
  finish_subpasses(sweep_->end_subpass);
}

/// Their lines already lie beyond the end of `list_lines`.
inline void TileRenderer::read_entries(size_t end) {
  /// The most that the timing model moves from unit to unit at once.
  constexpr size_t kSliceEntries = 64;
  while (entries_read_ != end) {
    const size_t count = std::min(end - entries_read_, kSliceEntries - tile_.slice.entries);
    entries_read_ += count;
    tile_.slice.entries += count;
    Scratch<Line>& lines = tile_.list_lines;
    lines.grow(first_lines_ + list_.lines_through(entries_read_ - 1) - lines.size());
    if (tile_.slice.entries == kSliceEntries) tile_.close_slice();
  }
}

inline void TileRenderer::draw_binned(const Primitive& primitive) {
  if (primitive.draw != draw_) switch_to(primitive.draw);
  if (draw_->cleared == nullptr) {
    draw_->linked->strategy == VertexStrategy::kPerBin ? repeated_.add(tile_, primitive)
                                                       : tile_.fetch_positions(primitive);
  }
  tile_.draw_primitive(primitive);
}

/// Quads may go on waiting only from one draw that defers them to another, in the same subpass.
void TileRenderer::switch_to(const DrawContext* draw) {
  const DrawContext* before = std::exchange(draw_, draw);
  if (before != nullptr) {
    repeated_.end_draw(tile_);
    if (before->defers && draw != nullptr && draw->defers && draw->subpass == before->subpass) {
      return;
    }
    if (before->defers) tile_.hidden.drain(tile_);
  }
  tile_.switch_to(draw != nullptr && !draw->defers ? draw : nullptr);
  if (draw != nullptr) finish_subpasses(draw->subpass);
}

void TileRenderer::finish_subpasses(uint32_t end) {
  for (; subpass_ < end; ++subpass_) resolve_tile(tile_, subpass_);
}

}  // namespace tilesim
