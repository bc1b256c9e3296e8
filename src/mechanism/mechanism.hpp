// A tree of links, each of which a joint moves against its parent.
#pragma once

#include <set>

#include "contact/part.hpp"

namespace gts_bbox {

using LinkId = std::int64_t;
inline constexpr LinkId no_link = -1;

enum class Joint { revolute, prismatic, fixed };

struct Link {
    LinkId parent;
    Pose origin;
    Point axis;  ///< of length 1, if the joint moves
    Joint joint;
    std::size_t coordinate = 0;            ///< its place in a configuration, if the joint moves
    std::size_t depth = 0;                 ///< its ancestors
    std::shared_ptr<const Model> model{};  ///< null if it has no geometry
    /// A ball around that, in its own coordinates.
    Point centre{};
    double radius = 0;
};

/// Thrown for links that are their own ancestors.
struct Cycle {
    LinkId link;
};

class Mechanism {
public:
    static constexpr std::size_t max_links = 10'000;
    using Pair = std::array<LinkId, 2>;

    /// Each parent is one of the links, or `no_link`. Throws `Cycle`.
    explicit Mechanism(std::vector<Link> links);

    void set_model(LinkId id, std::shared_ptr<const Model> model);
    /// Changes nothing if it throws.
    void ignore(std::span<const Pair> pairs);

    [[nodiscard]] std::size_t size() const { return links_.size(); }
    [[nodiscard]] std::size_t coordinate_count() const { return coordinate_count_; }
    [[nodiscard]] const Link& operator[](LinkId link) const { return links_[link]; }
    /// The links that have primitives, in rising order.
    [[nodiscard]] std::span<const LinkId> bodies() const { return bodies_; }
    /// For a pair with the lower link first.
    [[nodiscard]] bool is_left_out(const Pair& pair) const {
        return links_[pair[0]].parent == pair[1] || links_[pair[1]].parent == pair[0] ||
               ignored_.contains(pair);
    }
    /// Origins may be a little off rigid. No chain of them stretches a length, or shrinks it, by
    /// more.
    [[nodiscard]] double distortion() const { return distortion_; }

    /// By link.
    [[nodiscard]] std::vector<Pose> poses(std::span<const double> configuration) const;

private:
    std::vector<Link> links_;
    std::vector<LinkId> order_;  ///< parents first
    std::vector<LinkId> bodies_;
    std::set<Pair> ignored_;
    std::size_t coordinate_count_ = 0;
    double distortion_ = 1;
};

}  // namespace gts_bbox
