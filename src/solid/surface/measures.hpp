#pragma once

#include "geometry/zoom.hpp"
#include "solid/solid.hpp"

namespace gts_bbox {

struct Measures {
    double volume = 0;
    double area = 0;
    Point centroid = no_point;
};

/// Lids only guess where an open solid ends across its holes. If sample points refute the volume
/// that they gave, the volume and the centroid are those of the samples.
Measures checked_by_samples(const Measures& by_lids, const Solid& solid);

/// Sums over the cones from one apex to each piece.
class Integrals {
public:
    /// From the middle of the rims, cones close flat holes as lids would.
    explicit Integrals(const Solid& solid) : zoom_(box_around_apex(solid)) {}

    /// The corners are from `origin`. A piece in a crack bounds the volume, but has no area.
    void add(const Point& origin, std::span<const Point> corners, int facing, bool has_area) {
        const Point first = zoom_(origin) + zoom_.vector(corners[0]);
        for (std::size_t i = 2; i < corners.size(); ++i) {
            const Point u = zoom_.vector(corners[i - 1] - corners[0]);
            const Point v = zoom_.vector(corners[i] - corners[0]);
            const double cone = facing * dot(first, cross(u, v));
            volume_ += cone;
            moment_ = moment_ + cone * (3.0 * first + u + v);
            if (has_area) area_ += norm(cross(u, v));
        }
    }

    [[nodiscard]] Measures measures() const {
        const double unit = zoom_.unit();
        if (volume_ <= derived::least_length) return {0, area_ / 2 * square(unit)};
        return {volume_ / 6 * unit * square(unit), area_ / 2 * square(unit),
                zoom_.origin() + unit * (1 / (4 * volume_) * moment_)};
    }

private:
    static Box3 box_around_apex(const Solid& solid) {
        if (!solid.is_open()) return solid.given().bounds;
        Box3 rims = Box3::empty();
        for (const std::uint32_t layer : solid.data().open_layers)
            rims.widen(solid.data().rims.stretches[solid.data().layers[layer].rim].box);
        return grown({centre_of(rims), centre_of(rims)}, size_of(solid.given().bounds));
    }

    Zoom zoom_;
    double volume_ = 0;  ///< six times it
    double area_ = 0;    ///< twice it
    Point moment_{};     ///< 24 times it
};

}  // namespace gts_bbox
