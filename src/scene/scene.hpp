// Parts: models in poses. An edit either happens whole, or throws and changes nothing.
#pragma once

#include <deque>
#include <set>

#include "contact/part.hpp"
#include "scene/part_tree.hpp"

namespace gts_bbox {

using PartPair = std::array<PartId, 2>;

class Scene {
public:
    using Slot = PartTree::Leaf;
    static constexpr std::size_t max_parts = 100'000'000;

    /// Returns the id of the first.
    PartId add(const std::shared_ptr<const Model>& model, std::span<const Pose> poses);
    /// Retires them unused, for a scene that is restored.
    void skip_ids_below(std::size_t next) { slots_.resize(std::max(next, slots_.size()), no_slot); }
    // These three take parts that are there. The last pose of a part counts.
    void move(std::span<const PartId> parts, std::span<const Pose> poses);
    void remove(std::span<const PartId> parts);
    void ignore(std::span<const PartPair> pairs);

    [[nodiscard]] std::size_t size() const { return parts_.size() - free_slots_.size(); }
    /// The id that the next part will get.
    [[nodiscard]] PartId next_id() const { return std::ssize(slots_); }
    [[nodiscard]] bool has(PartId part) const {
        return part >= 0 && part < next_id() && slots_[part] != no_slot;
    }
    [[nodiscard]] const Part& part(PartId id) const { return parts_[slots_[id]]; }
    [[nodiscard]] const Part& at(Slot slot) const { return parts_[slot]; }
    /// The part in a free slot has no model.
    [[nodiscard]] const std::deque<Part>& slots() const { return parts_; }
    [[nodiscard]] Box3 box_of(PartId id) const { return tree_.box_of(slots_[id]); }
    /// It has the parts that are not empty.
    [[nodiscard]] const PartTree& tree() const { return tree_; }
    /// The parts of triangles, in a tree that rays pass far sooner but that cannot follow an edit.
    struct Snapshot {
        Instances instances;
        std::vector<const Part*> parts;  ///< by the ids of those
    };
    /// Makes one, if so many rays would pay for that.
    void prepare_for_rays(std::size_t count) const;
    /// Null if there is none.
    [[nodiscard]] const Snapshot* snapshot() const { return snapshot_.peek(); }

    /// Each pair, both ways round.
    [[nodiscard]] const std::set<PartPair>& ignored() const { return ignored_; }
    /// In rising order.
    [[nodiscard]] std::vector<PartId> ids() const;
    [[nodiscard]] std::size_t bytes() const;

    /// What is wrong with it, or null.
    [[nodiscard]] const char* first_fault() const;

private:
    void plant(Slot slot, bool is_one_of_many);
    void uproot(Slot slot);

    std::deque<Part> parts_;
    std::vector<Slot> slots_;  ///< by id
    std::vector<Slot> free_slots_;
    std::set<PartPair> ignored_;
    PartTree tree_;
    Once<Snapshot> snapshot_;
};

}  // namespace gts_bbox
