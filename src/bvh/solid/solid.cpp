#include "bvh/solid/solid.hpp"

#include <algorithm>

namespace gts_bbox {
namespace {

std::vector<std::int8_t> nested_weights(const Orientation& orientation, const Nesting& nesting) {
    std::vector<std::int8_t> weights = orientation.weights;
    for (std::size_t face = 0; face < weights.size(); ++face) {
        if (weights[face] != 0)
            weights[face] =
                static_cast<std::int8_t>(weights[face] * nesting.signs[orientation.shell_of[face]]);
    }
    return weights;
}

std::vector<BoundaryEdge> nested_boundary(const Orientation& orientation, const Nesting& nesting) {
    std::vector<BoundaryEdge> edges = orientation.boundary;
    for (BoundaryEdge& edge : edges) edge.weight *= nesting.signs[orientation.shell_of[edge.face]];
    return edges;
}

}  // namespace

Solid::Solid(const Bvh& bvh, std::shared_ptr<const Skin> skin)
    : skin_(std::move(skin)),
      nesting_(mesh_with(bvh, skin_->orientation().weights), skin_->orientation()),
      weights_(nested_weights(skin_->orientation(), nesting_)),
      given_({bvh}, skin_->given_boundary),
      repaired_(mesh_with(bvh, weights_), nested_boundary(skin_->orientation(), nesting_)) {
    const Orientation& orientation = skin_->orientation();
    const auto is_even = [](const BoundaryEdge& edge) { return edge.weight % 2 == 0; };
    if (!orientation.boundary.empty() && std::ranges::all_of(orientation.boundary, is_even))
        repaired_.go_by_parity();

    for (const Orientation::Shell& shell : orientation.shells)
        face_of_each_part_.push_back(shell.first_face);
    for (Slot slot = 0; slot < bvh.ids.size(); ++slot) {
        if (!bvh.is_padding(slot) && repeats_a_vertex(skin_->faces[slot]))
            face_of_each_part_.push_back(slot);
    }
}

}  // namespace gts_bbox
