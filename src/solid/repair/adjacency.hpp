// Step 2, joining: copies of a face are counted on the first, and faces that have an edge to
// themselves become one patch and are turned to agree. In a valid mesh they agree already.
#pragma once

#include "solid/repair/seams.hpp"
#include "solid/rule.hpp"

namespace gts_bbox {

/// How often a face is there. Only the copy with the lowest id has a count.
struct Copies {
    std::uint32_t count;
    std::int32_t net;  ///< those that turn as this one does, less the others
};

class Adjacency {
public:
    Adjacency(const Bvh& bvh, Rule rule);

    /// Whether it has no seams, and so depends only on which corners are one vertex.
    [[nodiscard]] bool is_seamless() const { return is_seamless_; }
    /// For a seamless adjacency, and the same tree with other coordinates: whether those are
    /// unchanged.
    [[nodiscard]] bool still_fits(const Bvh& bvh) const;
    [[nodiscard]] std::size_t bytes() const;

    static constexpr std::uint32_t no_patch = ~std::uint32_t{0};

    // These four go by slot.
    Buffer<Face> faces;  ///< with their cracks closed
    std::vector<Copies> copies;
    std::vector<std::uint32_t> patch_of;
    std::vector<std::int8_t> turn;  ///< 1 or -1: what makes it agree with its patch

    std::uint32_t patch_count = 0;
    Seams seams;             ///< where patches end or meet
    bool has_moved = false;  ///< whether closing a crack has changed the surface
    Findings findings;

private:
    class Joiner;
    bool is_seamless_ = false;
};

}  // namespace gts_bbox
