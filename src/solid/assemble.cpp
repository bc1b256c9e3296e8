#include "solid/assemble.hpp"

#include <cassert>

#include "bvh/build/refittable.hpp"
#include "geometry/intersect.hpp"
#include "solid/nesting/nesting.hpp"
#include "solid/validate.hpp"

namespace gts_bbox {
namespace {

class Assembler {
public:
    Assembler(const Bvh& bvh, const Adjacency& adjacency, Rule rule, SolidData& data)
        : bvh_(bvh), adjacency_(adjacency), patches_(bvh, adjacency), data_(data) {
        data.findings = adjacency.findings;
        Bodies bodies = bodies_of(patches_, rule, data.findings);
        if (rule == Rule::automatic) nest(patches_, bodies, data.findings);
        data.findings.shells -=
            std::erase_if(bodies.all, [](const Body& body) { return body.is_dropped; });
        cast_roles(bodies, list_layers(bodies.all));
        data.rims = std::move(bodies.rims);
        data.has_moved = adjacency.has_moved ? 1 : 0;
        if (adjacency.has_moved || !adjacency.seams.slivers().empty()) mend();
        assign_roles();
        for (std::size_t junction = 0; junction < patches_.junction_count(); ++junction)
            data.findings.non_manifold_edges += patches_.ends(junction).size() > 2 ? 1 : 0;
    }

private:
    /// Returns the layer of each body, which it sorts by level.
    std::vector<std::uint32_t> list_layers(std::vector<Body>& bodies) {
        const auto kind = [](const Body& body) {
            return std::tuple(body.layer.level, body.layer.rim + 1, body.is_apart());
        };
        sort_in_steps(bodies, [&](const Body& a, const Body& b) { return kind(a) < kind(b); });
        std::vector<std::uint32_t> layer_of;
        std::vector<Point> open_corners;
        for (const Body& body : bodies) {
            data_.findings.cavities += body.layer.level % 2;
            if (data_.layers.empty() || body.is_apart() || kind((&body)[-1]) != kind(body)) {
                data_.layers.push_back(body.layer);
            }
            data_.layers.end()[-1].box.widen(body.layer.box);
            layer_of.push_back(data_.layers.size() - 1);
            if (!body.layer.is_open()) continue;
            data_.layers.end()[-1].given = body.given < 0 ? -1 : 1;
            data_.open_layers.push_back(layer_of.back());
            open_corners.insert(open_corners.end(), {body.layer.box.low, body.layer.box.high});
        }
        data_.open_boxes = RefittableBvh::over(Shape::box, open_corners, {1, {}});
        return layer_of;
    }

    /// One for each patch.
    void cast_roles(const Bodies& bodies, const std::vector<std::uint32_t>& layer_of) {
        data_.roles = Buffer<Role>(patches_.size());
        for (const Body& body : bodies.all) {
            const int facing = body.layer.level % 2 == 0 ? 1 : -1;
            const int as_given = body.given < 0 ? -1 : 1;
            for (const auto [patch, weight] : body.chain) {
                data_.roles[patch].bounds_volume |= body.has_volume ? 1 : 0;
                data_.roles[patch].facing += facing * weight;
                data_.roles[patch].normal +=
                    (body.vote == Shell::Vote::unclear && !body.layer.is_open() ? facing
                                                                                : as_given) *
                    weight;
            }
        }
        for (const Chain& fin : bodies.fins) {
            for (const auto [patch, weight] : fin) data_.roles[patch] = {0, 0, weight, weight, 1};
        }
        const Groups<Share> shares(patches_.size(), [&](auto add) {
            for (std::size_t i = 0; i < bodies.all.size(); ++i) {
                for (const auto [patch, weight] : bodies.all[i].chain)
                    add(patch, {layer_of[i], weight});
            }
        });
        for (PatchId patch = 0; patch < patches_.size(); ++patch) {
            Role& role = data_.roles[patch];
            role.first_share = data_.shares.size();
            for_each_equal_run(
                shares[patch], [](const Share& share) { return share.layer; },
                [&](std::span<const Share> same) {
                    Share sum{same[0].layer, 0};
                    for (const Share& share : same) sum.weight += share.weight;
                    if (sum.weight != 0) data_.shares.push_back(sum);
                });
            role.end_share = data_.shares.size();
        }
    }

    void mend() {
        const std::span<const Sliver> slivers = adjacency_.seams.slivers();
        sources_ = bvh_.slots_by_id();
        std::vector<Triangle> triangles;
        for (const Slot slot : sources_) triangles.push_back(patches_.triangle(slot));
        // In an order that the tree has no part in.
        std::vector<std::tuple<Id, Triangle, std::uint32_t>> order;
        for (std::uint32_t i = 0; i < slivers.size(); ++i)
            order.emplace_back(bvh_.ids[slivers[i].face], patches_.triangle(bvh_.ids.size() + i),
                               bvh_.ids.size() + i);
        sort_in_steps(order);
        for (const auto& [id, triangle, source] : order) {
            data_.sliver_faces.push_back(id);
            triangles.push_back(triangle);
            sources_.push_back(source);
        }
        data_.mended = RefittableBvh::over(triangles);
    }

    [[nodiscard]] bool are_normals_as_given(const Buffer<std::int32_t>& codes) const {
        return std::ranges::all_of(codes, [&](std::int32_t code) {
            return code == 0 || sign(code) * data_.roles[std::abs(code) - 1].normal == 1;
        });
    }

    void assign_roles() {
        Buffer<std::int32_t> codes(bvh_.ids.size() + adjacency_.seams.slivers().size());
        std::ranges::fill(codes, 0);
        std::array<std::size_t, 3> by_facing{};  // the faces that count just once, and so turn
        for (PatchId patch = 0; patch < patches_.size(); ++patch) {
            const Role& role = data_.roles[patch];
            for (const std::uint32_t face : patches_.faces(patch)) {
                const int turn = patches_.turn_of(patch, face);
                codes[face] = turn * static_cast<std::int32_t>(patch + 1);
                if (face < bvh_.ids.size() && adjacency_.copies[face].count == 1 &&
                    std::abs(role.facing) == 1 && role.is_fin == 0)
                    ++by_facing[1 + turn * role.facing];
            }
        }
        for (const Slot slot : bvh_.slots()) {
            spend_in_turn(slot);
            data_.findings.degenerate_faces += is_degenerate(bvh_.triangle(slot)) ? 1 : 0;
        }
        data_.findings.flipped_faces = by_facing[0];
        const Layer* layer = data_.layers.begin();
        if (data_.mended.size > 0) {
            data_.role_of = Buffer<std::int32_t>(data_.mended.ids.size());
            for (Slot slot = 0; slot < data_.role_of.size(); ++slot)
                data_.role_of[slot] =
                    data_.mended.is_padding(slot) ? 0 : codes[sources_[data_.mended.ids[slot]]];
        } else if (data_.layers.size() == 1 && !layer->is_open() && layer->is_by_parity == 0 &&
                   std::max(by_facing[0], by_facing[2]) == bvh_.size &&
                   are_normals_as_given(codes)) {
            data_.plain_facing = by_facing[0] > 0 ? -1 : 1;
            data_.roles = {};
            data_.shares = {};
        } else {
            data_.role_of = std::move(codes);
        }
    }

    const Bvh& bvh_;
    const Adjacency& adjacency_;
    Patches patches_;
    SolidData& data_;
    std::vector<std::uint32_t> sources_;  ///< the face or sliver for each mended triangle
};

}  // namespace

SolidData assemble_solid(const Bvh& bvh, const Adjacency& adjacency, Rule rule) {
    SolidData data;
    const Assembler assembler(bvh, adjacency, rule, data);
    assert(first_fault_in(data, bvh) == nullptr);
    return data;
}

}  // namespace gts_bbox
