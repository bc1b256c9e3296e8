// What the queries between two things are about, and what they find.
#pragma once

#include "model/model.hpp"

namespace gts_bbox {

using PartId = std::int64_t;

/// Whose insides count in a contact. One that faces inward is a room, in which others may stand.
enum class Insides { outward, all, none };

/// A model in a pose: one of a scene, or an index for the length of a call.
struct Part {
    std::shared_ptr<const Model> model;
    Posed posed;
    PartId id = -1;

    Part() = default;
    /// An aggregate would first be filled with zeros, which a call of one row would notice.
    Part(std::shared_ptr<const Model> own, const Bvh& tree, const Pose* pose = nullptr)
        : model(std::move(own)), posed(tree, pose) {}

    /// The model must outlive it. A null pose leaves it where it is.
    static Part borrowing(const Model& model, const Pose* pose = nullptr) {
        return {{std::shared_ptr<const Model>(), &model}, model.bvh(), pose};
    }

    [[nodiscard]] Part shifted(const Point& shift) const {
        Pose pose = posed.pose() != nullptr ? *posed.pose() : Pose::identity();
        pose.shift = pose.shift + shift;
        return borrowing(*model, &pose);
    }

    [[nodiscard]] bool has_inside() const { return posed.bvh().shape == Shape::triangle; }
    /// It works out the solid, if that is still to do.
    [[nodiscard]] bool holds(const Point& p, Insides insides = Insides::all) const {
        if (!has_inside() || insides == Insides::none ||
            model->solid().side_of(p, posed) == Side::outside)
            return false;
        return insides == Insides::all ||
               !model->solid().faces_inward_at(
                   posed.pose() == nullptr ? p : posed.inverse().pose.move(p));
    }
};

/// A distance or a time, and the pair of primitives that have it.
struct Contact {
    double value = no_limit;
    std::int64_t id = -1;
    std::int64_t other_id = -1;
    Point point = no_point;
    Point other_point = no_point;
    PartId part = -1;  ///< of a scene

    [[nodiscard]] bool is_found() const { return value < no_limit; }
    [[nodiscard]] Contact swapped() const {
        return {value, other_id, id, other_point, point, part};
    }
    /// Ties go to the lowest part.
    [[nodiscard]] bool beats(const Contact& other) const {
        return is_found() && std::pair(value, part) < std::pair(other.value, other.part);
    }
};

}  // namespace gts_bbox
