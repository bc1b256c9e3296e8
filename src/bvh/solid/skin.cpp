#include "bvh/solid/skin.hpp"

#include <algorithm>

#include "bvh/query/weld.hpp"
#include "bvh/solid/boundary.hpp"

namespace gts_bbox {
namespace {

/// A crack is at most this much of the largest coordinate, which is a few roundings of a float,
constexpr double widest_by_magnitude = 0x1p-20;
/// and this much of the edges beside it, which keeps the detail of a mesh far from the origin.
constexpr double widest_by_edge = 0x1p-6;

/// Whether only one face uses the edge, however many copies of that there are.
bool is_loose(std::span<const Face> faces, std::span<const HalfEdge> uses) {
    return apex_of(faces, uses.front()) == apex_of(faces, uses.back());
}

}  // namespace

Skin::Skin(const Bvh& bvh) : faces(faces_of(bvh)) {
    const std::size_t vertex_count = 3 * faces.size();
    EdgeTable edges(faces, vertex_count);
    given_boundary = edges.boundary(faces, [](std::size_t) { return 1; });
    given_boundary.resize(std::min(given_boundary.size(), Boundary::most_edges + 1));
    given_boundary.shrink_to_fit();
    edges.for_each([&](std::span<const HalfEdge> uses) {
        is_closed = is_closed && uses.size() % 2 == 0;
        if (is_loose(faces, uses))
            loose_edges_.push_back({start_of(faces, uses[0]), end_of(faces, uses[0])});
    });

    constexpr Vertex not_loose = ~Vertex{0};
    std::vector<Vertex> places(loose_edges_.empty() ? 0 : vertex_count, not_loose);
    for (auto& edge : loose_edges_) {
        for (Vertex& end : edge) {
            if (places[end] == not_loose) {
                places[end] = static_cast<Vertex>(loose_vertices_.size());
                loose_vertices_.push_back(end);
            }
            end = places[end];
        }
    }
    closing_ = close_cracks(bvh);
    const auto moves = [&](Vertex place) { return closing_[place] != place; };
    if (std::ranges::any_of(loose_edges_,
                            [&](const auto& edge) { return moves(edge[0]) || moves(edge[1]); })) {
        given_faces_ = Buffer<Face>(faces.size());
        std::ranges::copy(faces, given_faces_.begin());
        for (Face& face : faces) {
            for (Vertex& vertex : face) {
                if (places[vertex] != not_loose) vertex = loose_vertices_[closing_[places[vertex]]];
            }
        }
        edges = EdgeTable(faces, vertex_count);
        cracked_edges = loose_edges_.size();
        edges.for_each([&](std::span<const HalfEdge> uses) {
            cracked_edges -= is_loose(faces, uses) ? 1 : 0;
        });
    }
    orientation_.emplace(faces, edges);
}

Buffer<Vertex> Skin::close_cracks(const Bvh& bvh) const {
    std::vector<Point> points(loose_vertices_.size());
    std::ranges::transform(loose_vertices_, points.begin(),
                           [&](Vertex vertex) { return position_of(bvh, vertex); });
    std::vector<double> tolerances(points.size(), widest_by_magnitude * magnitude(bvh.bounds));
    for (const auto& [from, to] : loose_edges_) {
        const double widest = widest_by_edge * max_norm(points[to] - points[from]);
        for (const Vertex end : {from, to}) tolerances[end] = min(tolerances[end], widest);
    }
    return first_near_points(points, [&](std::size_t i) { return tolerances[i]; }, {1, {}});
}

bool Skin::still_fits(const Bvh& bvh) const {
    const Buffer<Face>& given = given_faces_.size() > 0 ? given_faces_ : faces;
    for (std::size_t slot = 0; slot < given.size(); ++slot) {
        spend_in_turn(slot);
        for (std::size_t i = 0; i < 3 && !bvh.is_padding(slot); ++i) {
            if (bvh.corner(slot, i) != position_of(bvh, given[slot][i])) return false;
        }
    }
    // Loose vertices that have come to coincide change what is closed.
    const auto position = [&](std::size_t i) { return position_of(bvh, loose_vertices_[i]); };
    const Buffer<Vertex> firsts = first_equal_points(loose_vertices_.size(), position);
    for (Vertex i = 0; i < firsts.size(); ++i) {
        if (firsts[i] != i) return false;
    }
    return std::ranges::equal(close_cracks(bvh), closing_);
}

double Skin::widest_crack(const Bvh& bvh) const {
    double widest = 0;
    for (std::size_t i = 0; i < closing_.size(); ++i) {
        widest = max(widest, max_norm(position_of(bvh, loose_vertices_[i]) -
                                      position_of(bvh, loose_vertices_[closing_[i]])));
    }
    return widest;
}

std::size_t Skin::bytes() const {
    const auto of = [](const auto& items) { return std::span(items).size_bytes(); };
    return of(faces) + of(given_faces_) + of(given_boundary) + of(loose_edges_) +
           of(loose_vertices_) + of(closing_) + of(orientation_->shells) +
           of(orientation_->shell_of) + of(orientation_->weights) + of(orientation_->boundary);
}

}  // namespace gts_bbox
