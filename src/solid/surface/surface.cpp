#include "solid/surface/surface.hpp"

#include <cassert>

#include "bvh/build/refittable.hpp"
#include "geometry/intersect.hpp"
#include "geometry/polygon.hpp"
#include "solid/surface/contacts.hpp"
#include "solid/surface/face_cutter.hpp"
#include "solid/validate.hpp"

namespace gts_bbox {
namespace {

using Kind = Exposure::Kind;

class SurfaceBuilder {
public:
    SurfaceBuilder(const Solid& solid, SurfaceData& surface)
        : surface_(surface),
          solid_(solid),
          walls_(solid_.walls()),
          contacts_(solid_),
          wall_slots_(walls_.slots_by_id()),
          integrals_(solid_) {}

    void run() {
        choose_samples();
        const std::vector<Slot> given_slots = solid_.given().slots_by_id();
        for (Id id = 0; id < walls_.size; ++id) {
            spend(1);
            add_wall(wall_slots_[id], id < given_slots.size() ? given_slots[id] : no_slot);
        }
        surface_.measures = integrals_.measures();
        if (is_plain_ || facets_.empty()) return;
        std::vector<Triangle> triangles(facets_.size());
        for (std::size_t i = 0; i < facets_.size(); ++i)
            triangles[i] = solid_.given().triangle(facets_[i].face);
        for (const auto& [id, triangle] : cut_) triangles[id] = triangle;
        surface_.tree = RefittableBvh::over(triangles);
        surface_.facets = Buffer<Facet>(facets_.size());
        std::ranges::copy(facets_, surface_.facets.begin());
    }

private:
    /// One face stands for a set of untouched ones: the widest, beside which rounding matters
    /// least.
    struct Sample {
        Slot slot = no_slot;
        double width = -1;
        std::optional<Exposure> exposure;  ///< for the turn of the set's root
    };

    void choose_samples() {
        std::uint32_t count = 0;
        set_of_ = contacts_.untouched.numbered(count);
        samples_.resize(count);
        for (const Slot slot : wall_slots_) {
            spend_in_turn(walls_.ids[slot]);
            const double width = rough_width(walls_.triangle(slot));
            if (Sample& sample = samples_[set_of_[slot]]; width > sample.width)
                sample = {slot, width, {}};
        }
    }

    Exposure exposure_of_untouched(Slot slot) {
        // Across a hole, the inside changes where there is no face, which matters to other parts.
        if (solid_.is_open() && solid_.data().roles.size() > 1)
            return pieces_of(solid_, contacts_, slot)[0].exposure;
        const auto turned = [&](Exposure exposure, Slot by) {
            exposure.facing =
                static_cast<std::int8_t>(exposure.facing * contacts_.untouched.find(by).sign);
            return exposure;
        };
        Sample& sample = samples_[set_of_[slot]];
        if (!sample.exposure)
            sample.exposure =
                turned(pieces_of(solid_, contacts_, sample.slot)[0].exposure, sample.slot);
        if (solid_.is_open() && !sample.exposure->is_surface())
            return pieces_of(solid_, contacts_, slot)[0].exposure;
        return turned(*sample.exposure, slot);
    }

    /// `face` is `no_slot` for what only closes a crack or a hole.
    void add_wall(Slot slot, Slot face) {
        const Triangle t = walls_.triangle(slot);
        if (!solid_.counts(slot)) {
            // A copy of another face is left to that.
            if (face == no_slot || !is_degenerate(t)) return;
            const auto has_room = [&](const Point& p) { return has_room_at(solid_, t, p); };
            if (has_room(centroid(t)) || std::ranges::any_of(t, has_room))
                return facets_.push_back({face, 0, 1});
            is_plain_ = false;
        } else if (contacts_.near[slot].empty()) {
            add_piece(slot, face, std::array{Point{}, t[1] - t[0], t[2] - t[0]},
                      exposure_of_untouched(slot), true);
        } else {
            const std::vector<Piece> pieces = pieces_of(solid_, contacts_, slot);
            for (const Piece& piece : pieces)
                add_piece(slot, face, piece.corners, piece.exposure, pieces.size() == 1);
        }
    }

    void add_piece(Slot slot, Slot face, std::span<const Point> corners, Exposure exposure,
                   bool is_whole) {
        const Point origin = walls_.corner(slot, 0);
        if (exposure.facing != 0)
            integrals_.add(origin, corners, exposure.facing, exposure.kind == Kind::boundary);
        if (face == no_slot) return;
        if (!exposure.is_surface()) {
            // Even faces that coincide to the last bits may have a gap between them.
            const Triangle t = walls_.triangle(slot);
            const double gap = exposure.kind == Kind::in_crack
                                   ? crack_at(solid_, t)
                                   : 4 * probe_height(magnitude(bounds_of(t)));
            surface_.widest_gap = max(surface_.widest_gap, gap);
        }
        is_plain_ = is_plain_ && is_whole && exposure.is_surface();
        if (!exposure.is_surface()) return;
        const int role = solid_.role(slot).facing;
        // Which side of an open surface is inside says little about how it faces.
        const bool goes_by_role = exposure.kind == Kind::sheet ||
                                  (contacts_.near[slot].empty() && solid_.is_in_open_body(slot));
        const Facet facet{
            face, static_cast<std::int16_t>(goes_by_role ? sign(role) : int{exposure.facing}),
            static_cast<std::uint16_t>(exposure.kind == Kind::sheet)};
        is_plain_ = is_plain_ && facet.facing == role;
        if (is_whole) return facets_.push_back(facet);
        for (std::size_t i = 2; i < corners.size(); ++i) {
            cut_.push_back({facets_.size(),
                            {origin + corners[0], origin + corners[i - 1], origin + corners[i]}});
            facets_.push_back(facet);
        }
    }

    SurfaceData& surface_;
    const Solid& solid_;
    const Bvh& walls_;
    Contacts contacts_;
    std::vector<Slot> wall_slots_;       ///< by id
    std::vector<std::uint32_t> set_of_;  ///< by slot
    std::vector<Sample> samples_;        ///< by set
    Integrals integrals_;
    std::vector<Facet> facets_;
    std::vector<std::pair<std::size_t, Triangle>> cut_;  ///< the facets that are not whole faces
    bool is_plain_ = true;
};

}  // namespace

SurfaceData work_out_surface(const Solid& solid) {
    SurfaceData surface;
    // In a smaller mesh, the products that tell where faces meet would underflow.
    if (solid.given().size > 0 && size_of(solid.given().bounds) > 1 / derived::moderate)
        SurfaceBuilder(solid, surface).run();
    assert(first_fault_in(surface, solid.given()) == nullptr);
    return surface;
}

Side Surface::side_among_buried(const Point& p, Side side) const {
    const Bvh& given = solid_.given();
    NearSearch search{p, no_limit};
    if (side == Side::outside) search.limit = data_.widest_gap;
    const Match face = closest(given, search);
    if (!face.is_found()) return side;
    const Triangle t = given.triangle(face.slot);
    const double crack = crack_at(solid_, t);
    if (side == Side::outside && face.value > crack) return side;
    const double gap = closest(data_.tree, {p, 4 * crack}).value;
    if (gap == no_limit) return has_room_at(solid_, t, p) ? Side::outside : Side::inside;
    if (side == Side::outside || gap <= 4 * probe_height(magnitude(bounds_of(t))) + face.value)
        return side;
    // On a buried face, and so near the surface that only a nearer point tells.
    return solid_.side_of(p + gap / 2 * unit_normal(t)) == Side::outside ? Side::outside
                                                                         : Side::inside;
}

Foot Surface::foot_on_face(Slot slot, Foot foot) const {
    if (!is_plain() && data_.tree.triangle(slot) != solid_.given().triangle(facet(slot).face))
        foot.barycentric = foot_on(solid_.given(), facet(slot).face, foot.point).barycentric;
    return foot;
}

}  // namespace gts_bbox
