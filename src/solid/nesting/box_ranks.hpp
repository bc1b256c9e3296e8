#pragma once

#include <cstdint>
#include <vector>

#include "geometry/box.hpp"
#include "runtime/function_ref.hpp"

namespace gts_bbox {

/// Boxes with ranks, in a tree that splits by any of their six sides. Unlike a BVH, it tells nested
/// boxes apart.
class BoxRanks {
public:
    struct Item {
        Box3 box;
        std::uint32_t rank;
    };
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    explicit BoxRanks(std::vector<Item> items);

    /// The least rank above `floor` whose box encloses `box`.
    [[nodiscard]] std::uint32_t next_around(const Box3& box, std::uint32_t floor) const;
    [[nodiscard]] bool is_any_overlapping(const Box3& box) const;
    void visit_overlapping(const Box3& box, FunctionRef<void(std::uint32_t rank)> visit) const;

private:
    /// The items [begin, end) are a subtree, whose root is the middle one.
    struct Subtree {
        Box3 box;
        std::uint32_t least_rank;
        std::uint32_t most_rank;
    };

    void build(std::size_t begin, std::size_t end);
    template <class Enter, class Visit>
    void search(std::size_t begin, std::size_t end, Enter& enter, Visit& visit) const;

    std::vector<Item> items_;
    std::vector<Subtree> subtrees_;
};

}  // namespace gts_bbox
