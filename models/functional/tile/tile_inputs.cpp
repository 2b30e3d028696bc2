#include "models/functional/tile/tile_inputs.hpp"

namespace tilesim {
namespace {

constexpr uint64_t kUnsigned = TileSignatures::kUnknown;

}  // namespace

TileInputs::TileInputs(const TileSweep& sweep)
    : sweep_(sweep), draws_(sweep.draws), primitives_(sweep.tiler.primitives().size()) {
  const Framebuffer& framebuffer = sweep.framebuffer;
  binned_.begin(sweep.tiler);
  if (sweep.resumes || sweep.partial) return;
  for (const TileAttachment& attachment : framebuffer.attachments) {
    if (attachment.load_mask != TexelWords{}) return;
    add(attachment.format, attachment.samples, attachment.clear, attachment.store_mask);
  }
  for (const Subpass& subpass : framebuffer.pass.subpasses) {
    add(subpass.resolves.size());
    for (const Resolve& resolve : subpass.resolves) add(resolve);
  }
  pass_ = sign();
}

uint64_t TileInputs::sign() {
  const uint64_t signature = TileSignatures::of(bytes_.view());
  bytes_.clear();
  return signature;
}

void TileInputs::add_resources(const BoundShader& shader) {
  bytes_.append(std::as_bytes(shader.uniforms));
  // The buffers that only the preamble reads are covered by its results.
  const shader::Program& program = *shader.program;
  for (const shader::Code& code : program.body.code) {
    if (!is_access(code.op) || code.op == shader::Op::kInputAttachment) continue;
    const shader::AccessCode& access = program.accesses[code.operands[0]];
    for (const Binding& binding :
         shader.bindings.subspan(access.first_binding, access.info.resource.elements)) {
      auto& [size, hash] = buffers_[binding.buffer.data];
      if (size != binding.buffer.size) {
        size = binding.buffer.size;
        hash = hash_bytes({binding.buffer.data, size});
      }
      add(hash);
    }
  }
}

uint64_t TileInputs::of_draw(const DrawContext& draw) {
  uint64_t& signature = draws_[draw.index];
  if (signature != kUnsigned) return signature;
  const auto add_attachment = [this](const TileAttachment* attachment) {
    add(attachment != nullptr ? attachment->first_plane : ~0U);
  };
  add(draw.subpass, draw.clear_value, draw.clear_mask);
  add_attachment(draw.cleared);
  if (draw.draw == nullptr) return signature = sign();

  const DepthTest& test = draw.test;
  const MultisampleState& multisample = draw.linked->pipeline.multisample;
  add_attachment(test.attachment);
  add(test.depth, test.depth_write, test.compare, test.low, test.high, test.stencil, test.faces,
      multisample.mask, multisample.alpha_to_coverage, multisample.alpha_to_one, draw.per_sample,
      draw.draw->state.blend_constants, draw.fragment.program);
  for (const ColorTarget& target : draw.targets) {
    add_attachment(target.attachment);
    add(target.color, target.mask, target.logic_op.value_or(VK_LOGIC_OP_MAX_ENUM));
    if (target.blend != nullptr) add(*target.blend);
  }
  for (const DrawContext::Input& input : draw.inputs) add_attachment(input.attachment);
  if (!draw.shades) return signature = sign();

  add_resources(draw.fragment);
  for (const Descriptor& descriptor : draw.draw->bindings.descriptors) {
    add(descriptor.set, descriptor.binding, descriptor.element, descriptor.texel_format,
        descriptor.view);
    if (const auto& sampler = descriptor.sampler) {
      add(sampler->mag_filter, sampler->min_filter, sampler->mipmap_mode, sampler->address_u,
          sampler->address_v, sampler->address_w, sampler->lod_bias, sampler->min_lod,
          sampler->max_lod, sampler->max_anisotropy,
          sampler->compare.value_or(VK_COMPARE_OP_MAX_ENUM), sampler->border,
          sampler->unnormalized);
    }
  }
  for (const Surface* surface : draw.fragment.surfaces) {
    add(surface->grid.first_line[0], surface->version());
  }
  return signature = sign();
}

uint64_t TileInputs::of_primitive(const Primitive& primitive) {
  uint64_t& signature = primitives_[&primitive - sweep_.tiler.primitives().data()];
  if (signature != kUnsigned) return signature;
  const DrawContext& draw = *primitive.draw;
  add(of_draw(draw), primitive.bounds);
  if (draw.draw != nullptr) {
    add(primitive.origin, primitive.front, primitive.provoking, primitive.is_point, primitive.id,
        primitive.depth, primitive.inverse_w, primitive.weights);
    bytes_.append(std::as_bytes(std::span(primitive.edges).first(primitive.edge_count)));
    for (const uint32_t vertex : primitive.vertices) {
      bytes_.append(
          std::as_bytes(std::span(sweep_.tiler.record(draw, vertex), draw.linked->shaded_words)));
    }
  }
  return signature = sign();
}

uint64_t TileInputs::signature(TilePlace place) {
  const PixelBox box = sweep_.framebuffer.box_of(place);
  list_.clear();
  list_.push(pass_);
  list_.push(std::bit_cast<uint64_t>(box));
  binned_.move_to(place);
  const size_t first_writer = binned_.find_touching([&](const Primitive& primitive) {
    if (!primitive.reaches(box, primitive.draw->samples)) return false;
    if (primitive.draw->has_side_effects()) return true;
    list_.push(of_primitive(primitive));
    return false;
  });
  entries_ += std::min(first_writer + 1, binned_.size());
  if (first_writer != binned_.size()) return kUnsigned;
  return TileSignatures::of(std::as_bytes(list_.view()));
}

}  // namespace tilesim
