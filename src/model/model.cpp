#include "model/model.hpp"

#include "solid/assemble.hpp"

namespace gts_bbox {

Model::Model(RefittableBvh tree, Recipe recipe, std::shared_ptr<const std::byte> memory)
    : memory_(std::move(memory)), tree_(std::move(tree)), recipe_(std::move(recipe)) {}

const Solid& Model::solid() const {
    const auto prepare = [&] {
        const bool can_reuse = earlier_skin_ != nullptr && earlier_skin_->still_fits(bvh());
        const std::shared_ptr<const Skin> skin =
            can_reuse ? earlier_skin_ : std::make_shared<Skin>(bvh(), recipe_.rule);
        return std::make_unique<Prepared>(
            Prepared{{bvh(), assemble_solid(bvh(), *skin, recipe_.rule)},
                     skin->is_seamless() ? skin : nullptr});
    };
    return prepared_.get(prepare).solid;
}

const Solid& Model::repaired() const {
    if (recipe_.rule == Rule::automatic) return solid();
    return repaired_.get([&] {
        return std::make_unique<Solid>(
            bvh(), assemble_solid(bvh(), Skin(bvh(), Rule::automatic), Rule::automatic));
    });
}

const NormalSign& Model::normal_sign() const {
    return normal_sign_.get([&] { return std::make_unique<NormalSign>(repaired()); });
}

const WindingNumber& Model::winding_number() const {
    return winding_number_.get([&] { return std::make_unique<WindingNumber>(bvh()); });
}

const Solid* Model::solid_if_ready() const {
    const Prepared* prepared = prepared_.peek();
    return prepared == nullptr ? nullptr : &prepared->solid;
}

void Model::adopt_solid(SolidData data) {
    prepared_.reset(std::make_unique<Prepared>(Prepared{{bvh(), std::move(data)}, {}}));
}

void Model::move_to(const Coordinates& vertices, const Box3& bounds, const Execution& execution) {
    if (memory_ != nullptr) {
        tree_.own_arrays();
        recipe_.unwelded_indices.own_tightly();
    }
    tree_.move_to(vertices, bounds, execution);
    if (const Prepared* prepared = prepared_.peek()) earlier_skin_ = prepared->skin;
    normal_sign_.reset();
    winding_number_.reset();
    repaired_.reset();
    prepared_.reset();
    memory_.reset();
}

void Model::restore_speed(const Coordinates& vertices, const Execution& execution) {
    if (tree_.restore_speed(vertices, execution)) earlier_skin_.reset();
}

std::size_t Model::bytes() const {
    const auto of = [](const auto* part) { return part == nullptr ? 0 : part->bytes(); };
    const Prepared* prepared = prepared_.peek();
    const Skin* skin = prepared == nullptr ? nullptr : prepared->skin.get();
    return sizeof *this + tree_.bytes() + recipe_.unwelded_indices.bytes() + of(solid_if_ready()) +
           of(skin) + (earlier_skin_.get() == skin ? 0 : of(earlier_skin_.get())) +
           of(repaired_.peek()) + of(winding_number_.peek());
}

}  // namespace gts_bbox
