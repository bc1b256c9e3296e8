// A triangle or a segment rebuilt on the stack, for libgts's distance functions to read. The
// original costs them seven cache misses, while its coordinates are already at hand.
#pragma once

#include <cstdint>
#include <optional>

#include "bvh/bvh.hpp"
#include "gts/compat/coordinates.hpp"

namespace gts_bbox {

/// Which stored corner is at each end of e2 and e3, in two bits each. libgts's rounding depends on
/// it.
using Wiring = std::uint8_t;

/// Nothing if an edge leads elsewhere.
inline std::optional<Wiring> wiring_of(const GtsTriangle* t) {
    const GtsSegment& e1 = t->e1->segment;
    const GtsVertex* third = third_vertex(t);
    unsigned wiring = 0;
    unsigned matches = 0;
    for (const GtsVertex* end :
         {t->e3->segment.v2, t->e3->segment.v1, t->e2->segment.v2, t->e2->segment.v1}) {
        const auto is = [&](const GtsVertex* corner) {
            return static_cast<unsigned>(end == corner);
        };
        wiring = 4 * wiring + is(e1.v2) + 2 * is(third);
        matches += static_cast<unsigned>(is(e1.v1) + is(e1.v2) + is(third) == 1);
    }
    return matches == 4 ? std::optional(static_cast<Wiring>(wiring)) : std::nullopt;
}

/// The classes of one original, in case libgts was built to check its casts.
struct ObjectClasses {
    GtsObjectClass* vertex;
    GtsObjectClass* edge;
    GtsObjectClass* triangle;
};

/// Only what those functions read is set.
class StackObject {
public:
    explicit StackObject(const ObjectClasses& classes) {
        for (GtsVertex& vertex : vertices_) vertex.p.object.klass = classes.vertex;
        for (GtsEdge& edge : edges_) edge.segment.object.klass = classes.edge;
        edges_[0].segment.v1 = vertices_.data();
        edges_[0].segment.v2 = &vertices_[1];
        triangle_.object.klass = classes.triangle;
        triangle_.e1 = edges_.data();
        triangle_.e2 = &edges_[1];
        triangle_.e3 = &edges_[2];
    }
    StackObject(const StackObject&) = delete;
    StackObject& operator=(const StackObject&) = delete;
    ~StackObject() = default;

    /// A GtsTriangle or a GtsSegment, good until the next call.
    gpointer of(Shape shape, const Triangle& corners, Wiring wiring) {
        for (std::size_t i = 0; i < 3; ++i) set_point(&vertices_[i].p, corners[i]);
        if (shape == Shape::segment) return edges_.data();
        edges_[1].segment.v1 = &vertices_[wiring & 3];
        edges_[1].segment.v2 = &vertices_[wiring >> 2 & 3];
        edges_[2].segment.v1 = &vertices_[wiring >> 4 & 3];
        edges_[2].segment.v2 = &vertices_[wiring >> 6];
        return &triangle_;
    }

private:
    std::array<GtsVertex, 3> vertices_;
    std::array<GtsEdge, 3> edges_;
    GtsTriangle triangle_;
};

}  // namespace gts_bbox
