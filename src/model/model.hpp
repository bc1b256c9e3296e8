// What an index holds: a tree that can follow its vertices, and all that is worked out from it on
// first use, so that builds and refits do not pay for that.
#pragma once

#include "bvh/build/refittable.hpp"
#include "bvh/ray_tree.hpp"
#include "model/components.hpp"
#include "solid/field/winding_number.hpp"
#include "solid/repair/adjacency.hpp"
#include "solid/signed_distance.hpp"
#include "solid/surface/surface.hpp"

namespace gts_bbox {

/// What a model was built from, as far as its tree does not tell.
struct Recipe {
    Rule rule = Rule::automatic;
    double weld = 0;
    bool has_indices = false;
    Buffer<std::uint32_t> unwelded_indices;  ///< as given, if welding replaced them
};

class Model {
public:
    /// `memory` is what the arrays of a saved model are in.
    Model(RefittableBvh tree, Recipe recipe, std::shared_ptr<const std::byte> memory = {});

    [[nodiscard]] const Bvh& bvh() const { return tree_.bvh(); }
    [[nodiscard]] const RefittableBvh& tree() const { return tree_; }
    [[nodiscard]] const Recipe& recipe() const { return recipe_; }

    // These need triangles.
    [[nodiscard]] const RayTree& ray_tree() const;
    /// Null for rays that are too few to take turns.
    [[nodiscard]] const RayTree* ray_tree_for(std::size_t rays) const {
        return rays < 8 ? nullptr : &ray_tree();
    }
    [[nodiscard]] const Components& components() const;
    [[nodiscard]] const Solid& solid() const;
    [[nodiscard]] const Surface& surface() const;
    [[nodiscard]] const Measures& measures() const;
    /// The solid under the automatic rule, which turns the faces outward, but without any lids.
    [[nodiscard]] const Solid& repaired() const;
    [[nodiscard]] const NormalSign& normal_sign() const;
    [[nodiscard]] const WindingNumber& winding_number() const;

    [[nodiscard]] const Solid* solid_if_ready() const;
    [[nodiscard]] const Surface* surface_if_ready() const { return surface_.peek(); }
    void adopt_solid(SolidData data);
    void adopt_surface(SurfaceData data);

    /// Changes nothing if it throws.
    void move_to(const Coordinates& vertices, const Box3& bounds, const Execution& execution);
    /// Follows `move_to`. If it throws, the model is still right.
    void restore_speed(const Coordinates& vertices, const Execution& execution);

    [[nodiscard]] std::size_t bytes() const;

private:
    [[nodiscard]] std::shared_ptr<Adjacency> adjacency() const;

    struct Prepared {
        Solid solid;
        std::shared_ptr<const Adjacency> adjacency;  ///< if a refit can use it again
    };

    std::shared_ptr<const std::byte> memory_;
    RefittableBvh tree_;
    Recipe recipe_;
    Once<RayTree> ray_tree_;
    Once<Components> components_;
    Once<Prepared> prepared_;
    std::shared_ptr<const Adjacency> earlier_adjacency_;  ///< from before the last refit
    Once<Surface> surface_;
    Once<Measures> measures_with_lids_;
    Once<Solid> repaired_;
    Once<NormalSign> normal_sign_;
    Once<WindingNumber> winding_number_;
};

}  // namespace gts_bbox
