// A layer is a surface with an inside: all closed shells at one depth of nesting, or one that has
// holes. A point belongs to the deepest layer that holds it.
#pragma once

#include "runtime/once.hpp"
#include "solid/field/far_field.hpp"
#include "solid/field/rims.hpp"

namespace gts_bbox {

struct Layer {
    static constexpr Rims::Rim no_rim = ~Rims::Rim{0};

    Box3 box;                 ///< an open layer holds nothing beyond it
    std::uint32_t level = 0;  ///< even for a solid, and odd for a cavity
    Rims::Rim rim = no_rim;
    std::uint16_t is_by_parity = 0;  ///< it holds only where its winding number is odd
    std::uint16_t is_sieve = 0;      ///< it has so many holes that their bounds seldom decide
    std::int32_t given = 1;  ///< -1 if it is open, and its faces were turned to face outward

    [[nodiscard]] bool is_open() const { return rim != no_rim; }
    [[nodiscard]] bool holds_winding(std::int64_t winding) const {
        return (is_by_parity != 0 ? winding % 2 : winding) != 0;
    }

    /// By the nearest whole winding number; nothing if an error of `doubt` leaves that open.
    [[nodiscard]] std::optional<bool> holds_winding(double winding, double doubt) const;
};

/// Whether a layer holds `p`, from which a ray up the z axis has these signed crossings.
/// `far_field` is asked only of a long rim.
bool holds(const Layer& layer, const Rims& rims, const Point& p, std::int64_t crossings,
           FunctionRef<const FarField&()> far_field);

}  // namespace gts_bbox
