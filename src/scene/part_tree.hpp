// A binary tree of boxes that follows insertions and removals, with leaves that keep their numbers,
// as Box2D's does. In place of rotations, a subtree is built anew once half of it has changed. That
// keeps it near a new tree's quality, at an amortised O(log^2 n) for an edit.
#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "geometry/box.hpp"
#include "runtime/simd.hpp"
#include "runtime/small_vector.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

class PartTree {
public:
    using Leaf = std::uint32_t;

    /// Makes room for leaves below `count`. No edit can fail after it.
    void reserve(std::size_t count);

    /// With `is_one_of_many`, `rebuild` must follow the last.
    void insert(Leaf leaf, const Box3& box, bool is_one_of_many);
    void remove(Leaf leaf);
    void rebuild() { rebuild(root_place); }

    [[nodiscard]] std::size_t size() const { return forks_.empty() ? 0 : forks_[0].count; }
    [[nodiscard]] Box3 box_of(Leaf leaf) const { return box_at(leaf_places_[leaf]); }
    [[nodiscard]] std::size_t bytes() const {
        return forks_.capacity() * sizeof(Fork) + leaf_places_.capacity() * sizeof(Place);
    }

    /// What is wrong with it, or null. It allocates nothing.
    [[nodiscard]] const char* first_fault() const;

    /// Both children's boxes, side by side.
    struct Boxes {
        Vec3<baseline::Double2> low;
        Vec3<baseline::Double2> high;

        /// On each axis; 0 where they overlap.
        [[nodiscard]] Vec3<baseline::Double2> gaps_to(const Box3& box) const {
            const auto twice = [](const Point& p) { return vec_cast<baseline::Double2>(p); };
            return max(max(low - twice(box.high), twice(box.low) - high), twice({}));
        }
    };

    /// `bound(boxes)` gives what each can offer at best, and `visit(leaf)` returns the new limit on
    /// that. The better comes first.
    template <class Bound, class Visit>
    void search(double limit, Bound bound, Visit visit) const {
        if (size() == 0) return;
        struct Pending {
            double bound;
            Child child;
        };
        SmallVector<Pending, 64> pending;
        std::size_t steps = 0;
        for (Pending next{bound(forks_[0].boxes())[0], forks_[0].children[0]};; ++steps) {
            if (next.bound <= limit && next.child < leaf_flag) {
                const Fork& fork = forks_[next.child];
                const baseline::Double2 bounds = bound(fork.boxes());
                const std::array<double, 2> each{bounds[0], bounds[1]};
                const auto better = static_cast<std::size_t>(each[1] < each[0]);
                pending.push_back_if(each[1 - better] <= limit,
                                     {each[1 - better], fork.children[1 - better]});
                next = {each[better], fork.children[better]};
                continue;
            }
            if (next.bound <= limit) limit = visit(next.child - leaf_flag);
            if (pending.empty()) break;
            next = pending.pop_back();
        }
        spend(steps / 2);
    }

    /// Whether `is_wanted(leaf)` holds for any that overlaps the box.
    template <class IsWanted>
    [[nodiscard]] bool any_overlapping(const Box3& box, IsWanted is_wanted) const {
        bool is_found = false;
        search(
            0, [&](const Boxes& boxes) { return max_norm(boxes.gaps_to(box)); },
            [&](Leaf leaf) { return (is_found = is_wanted(leaf)) ? -1.0 : 0.0; });
        return is_found;
    }
    template <class Visit>
    void visit_overlapping(const Box3& box, Visit visit) const {
        std::ignore = any_overlapping(box, [&](Leaf leaf) {
            visit(leaf);
            return false;
        });
    }

private:
    using Child = std::uint32_t;  ///< a fork's index, or `leaf_flag` and a leaf
    using Place = std::uint32_t;  ///< twice a fork's index, plus the side
    static constexpr Child leaf_flag = Child{1} << 31;
    /// Fork 0 only holds the root.
    static constexpr Place root_place = 0;

    struct Fork {
        double low[3][2];
        double high[3][2];
        std::array<Child, 2> children;
        Place place;          ///< or the next free fork
        std::uint32_t count;  ///< of its leaves
        std::uint32_t edits;  ///< since it was built

        [[nodiscard]] Boxes boxes() const {
            const auto load = [](const double(&xyz)[3][2]) {
                return Vec3<baseline::Double2>{baseline::Double2::load(xyz[0]),
                                               baseline::Double2::load(xyz[1]),
                                               baseline::Double2::load(xyz[2])};
            };
            return {load(low), load(high)};
        }
    };
    struct Item {
        Box3 box;
        Leaf leaf;
    };

    [[nodiscard]] Child child_at(Place place) const {
        return forks_[place / 2].children[place % 2];
    }
    [[nodiscard]] std::uint32_t count_at(Place place) const {
        return child_at(place) < leaf_flag ? forks_[child_at(place)].count : 1;
    }
    [[nodiscard]] Box3 box_at(Place place) const;
    [[nodiscard]] const char* first_fault_at(Place place) const;
    void hang(Child child, const Box3& box, Place place);
    Child new_fork();
    void free_fork(Child fork);
    void update_above(Place place, bool may_rebuild);
    void rebuild(Place place);
    void build(std::span<Item> items, Place place);

    std::vector<Fork> forks_;
    std::vector<Place> leaf_places_;
    Child first_free_ = 0;
};

}  // namespace gts_bbox
