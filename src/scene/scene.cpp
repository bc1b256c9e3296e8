#include "scene/scene.hpp"

#include <cassert>

#include "bvh/walk.hpp"

namespace gts_bbox {
namespace {

/// The boxes a few levels down lie closer around a turned part than its own box does.
Box3 box_around(const Posed& posed) {
    constexpr unsigned levels = 2;
    Box3 box = Box3::empty();
    walk(posed.bvh(), [&](const Branch& branch) {
        const Box3 own = posed.pose()->move(box_at(posed.bvh(), branch.place));
        if (encloses(box, own)) return false;
        const bool is_opened = branch.depth < levels && !is_leaf(branch.child);
        if (!is_opened) box.widen(own);
        return is_opened;
    });
    return intersection(box, posed.bounds());
}

/// Threads share a part, so its inverse is worked out now.
void place(Part& part, const Pose& pose) {
    part.posed = Posed(part.model->bvh(), &pose);
    part.posed.inverse();
}

template <class T>
void make_room(std::vector<T>& items, std::size_t count) {
    if (count > items.capacity())
        items.reserve(std::max(count, items.capacity() + items.capacity() / 4));
}

}  // namespace

void Scene::prepare_for_rays(std::size_t count) const {
    if (count <= size()) return;
    snapshot_.get([&] {
        std::vector<Point> corners;
        std::vector<Instance> instances;
        std::vector<const Part*> parts;
        for (Slot slot = 0; slot < parts_.size(); ++slot) {
            const Part& part = parts_[slot];
            if (part.model == nullptr || part.posed.empty() || !part.has_inside()) continue;
            corners.insert(corners.end(), {tree_.box_of(slot).low, tree_.box_of(slot).high});
            instances.push_back(part.posed.instance(&part.model->ray_tree()));
            parts.push_back(&part);
        }
        return std::make_unique<Snapshot>(Snapshot{{instances, corners}, std::move(parts)});
    });
}

void Scene::plant(Slot slot, bool is_one_of_many) {
    snapshot_.reset();
    if (parts_[slot].model->bvh().size > 0)
        tree_.insert(slot, box_around(parts_[slot].posed), is_one_of_many);
}

void Scene::uproot(Slot slot) {
    snapshot_.reset();
    if (parts_[slot].model->bvh().size > 0) tree_.remove(slot);
}

PartId Scene::add(const std::shared_ptr<const Model>& model, std::span<const Pose> poses) {
    const std::size_t count = std::max(parts_.size(), size() + poses.size());
    tree_.reserve(count);
    make_room(slots_, slots_.size() + poses.size());
    make_room(free_slots_, count);
    while (parts_.size() < count) {
        parts_.emplace_back();
        free_slots_.push_back(parts_.size() - 1);
    }
    const PartId first = next_id();
    const bool are_many = poses.size() > size() / 4;
    for (const Pose& pose : poses) {
        const Slot slot = free_slots_.back();
        free_slots_.pop_back();
        parts_[slot] = {model, model->bvh()};
        parts_[slot].id = next_id();
        place(parts_[slot], pose);
        slots_.push_back(slot);
        plant(slot, are_many);
    }
    if (are_many) tree_.rebuild();
    assert(first_fault() == nullptr);
    return first;
}

void Scene::move(std::span<const PartId> parts, std::span<const Pose> poses) {
    const bool are_many = parts.size() > size() / 4;
    // All go before any returns, as a removal takes long in a tree that is not yet rebuilt.
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Part& part = parts_[slots_[parts[i]]];
        if (std::exchange(part.id, -1) != -1) uproot(slots_[parts[i]]);
        place(part, poses[i]);
    }
    for (const PartId id : parts) {
        if (std::exchange(parts_[slots_[id]].id, id) == -1) plant(slots_[id], are_many);
    }
    if (are_many) tree_.rebuild();
    assert(first_fault() == nullptr);
}

void Scene::remove(std::span<const PartId> parts) {
    for (const PartId id : parts) {
        const Slot slot = std::exchange(slots_[id], no_slot);
        if (slot == no_slot) continue;
        uproot(slot);
        parts_[slot].model = nullptr;
        free_slots_.push_back(slot);
        for (auto pair = ignored_.lower_bound({id, 0}); pair != ignored_.end() && (*pair)[0] == id;
             pair = ignored_.erase(pair))
            ignored_.erase({(*pair)[1], id});
    }
    assert(first_fault() == nullptr);
}

void Scene::ignore(std::span<const PartPair> pairs) {
    std::set<PartPair> added;
    for (const auto [a, b] : pairs) {
        spend(1);
        if (a != b) added.insert({{a, b}, {b, a}});
    }
    ignored_.merge(added);
}

std::vector<PartId> Scene::ids() const {
    std::vector<PartId> all;
    for (const Part& part : parts_) {
        if (part.model != nullptr) all.push_back(part.id);
    }
    sort_in_steps(all);
    return all;
}

const char* Scene::first_fault() const {
    std::size_t planted = 0;
    for (Slot slot = 0; slot < parts_.size(); ++slot) {
        const Part& part = parts_[slot];
        if (part.model == nullptr) continue;
        if (!has(part.id) || slots_[part.id] != slot) return "an id does not lead to its part";
        planted += part.posed.empty() ? 0 : 1;
    }
    return planted == tree_.size() ? tree_.first_fault() : "the tree lacks a part, or has one more";
}

std::size_t Scene::bytes() const {
    constexpr std::size_t per_ignored = sizeof(PartPair) + 4 * sizeof(void*);
    return sizeof *this +
           (snapshot() == nullptr
                ? 0
                : snapshot()->instances.bytes() + snapshot()->parts.capacity() * sizeof(void*)) +
           parts_.size() * sizeof(Part) +
           (slots_.capacity() + free_slots_.capacity()) * sizeof(Slot) +
           ignored_.size() * per_ignored + tree_.bytes();
}

}  // namespace gts_bbox
