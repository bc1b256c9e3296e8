#include "model/model.hpp"

#include "solid/assemble.hpp"
#include "solid/repair/lids.hpp"

namespace gts_bbox {

Model::Model(RefittableBvh tree, Recipe recipe, std::shared_ptr<const std::byte> memory)
    : memory_(std::move(memory)), tree_(std::move(tree)), recipe_(std::move(recipe)) {}

std::shared_ptr<Adjacency> Model::adjacency() const {
    auto made = std::make_shared<Adjacency>(bvh(), recipe_.rule);
    if (recipe_.rule == Rule::automatic || recipe_.rule == Rule::filled)
        close_covered_openings(bvh(), *made);
    return made;
}

const RayTree& Model::ray_tree() const {
    return ray_tree_.get([&] { return std::make_unique<RayTree>(bvh()); });
}

const Components& Model::components() const {
    return components_.get([&] { return std::make_unique<Components>(bvh()); });
}

const Solid& Model::solid() const {
    const auto prepare = [&] {
        const bool can_reuse =
            earlier_adjacency_ != nullptr && earlier_adjacency_->still_fits(bvh());
        const std::shared_ptr<const Adjacency> own = can_reuse ? earlier_adjacency_ : adjacency();
        return std::make_unique<Prepared>(
            Prepared{{bvh(), assemble_solid(bvh(), *own, recipe_.rule)},
                     own->is_seamless() ? own : nullptr});
    };
    return prepared_.get(prepare).solid;
}

const Surface& Model::surface() const {
    return surface_.get(
        [&] { return std::make_unique<Surface>(solid(), work_out_surface(solid())); });
}

const Measures& Model::measures() const {
    if (!solid().is_open()) return surface().data().measures;
    return measures_with_lids_.get([&] {
        const std::shared_ptr<Adjacency> closed = adjacency();
        close_bounding_openings(solid(), *closed);
        const Solid with_lids(bvh(), assemble_solid(bvh(), *closed, recipe_.rule));
        return std::make_unique<Measures>(
            checked_by_samples(work_out_surface(with_lids).measures, solid()));
    });
}

const Solid& Model::repaired() const {
    if (recipe_.rule == Rule::automatic && solid().data().findings.covered_edges == 0)
        return solid();
    return repaired_.get([&] {
        return std::make_unique<Solid>(
            bvh(), assemble_solid(bvh(), Adjacency(bvh(), Rule::automatic), Rule::automatic));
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

void Model::adopt_surface(SurfaceData data) {
    surface_.reset(std::make_unique<Surface>(solid(), std::move(data)));
}

void Model::move_to(const Coordinates& vertices, const Box3& bounds, const Execution& execution) {
    if (memory_ != nullptr) {
        tree_.own_arrays();
        recipe_.unwelded_indices.own_tightly();
    }
    tree_.move_to(vertices, bounds, execution);
    if (const Prepared* prepared = prepared_.peek()) earlier_adjacency_ = prepared->adjacency;
    normal_sign_.reset();
    winding_number_.reset();
    repaired_.reset();
    measures_with_lids_.reset();
    surface_.reset();
    prepared_.reset();
    components_.reset();
    ray_tree_.reset();
    memory_.reset();
}

void Model::restore_speed(const Coordinates& vertices, const Execution& execution) {
    if (tree_.restore_speed(vertices, execution)) earlier_adjacency_.reset();
}

std::size_t Model::bytes() const {
    const auto of = [](const auto* part) { return part == nullptr ? 0 : part->bytes(); };
    const Prepared* prepared = prepared_.peek();
    const Adjacency* adjacency = prepared == nullptr ? nullptr : prepared->adjacency.get();
    return sizeof *this + tree_.bytes() + of(ray_tree_.peek()) + recipe_.unwelded_indices.bytes() +
           of(solid_if_ready()) + of(adjacency) +
           (earlier_adjacency_.get() == adjacency ? 0 : of(earlier_adjacency_.get())) +
           of(components_.peek()) + of(surface_.peek()) + of(repaired_.peek()) +
           of(winding_number_.peek());
}

}  // namespace gts_bbox
