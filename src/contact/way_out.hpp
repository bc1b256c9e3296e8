// How far one part must move in a given direction before it at most touches another. Each step is
// one that the overlap is sure to last for, so none passes over a free place.
#pragma once

#include "contact/part.hpp"

namespace gts_bbox {

struct WayOut {
    double length;
    Point direction;
    Point normal;  ///< of the last faces or edges to part
};

class WayOutSearch {
public:
    /// The second is the one that moves. Both must outlive this.
    WayOutSearch(const Part& first, const Part& second, Insides insides);

    [[nodiscard]] bool do_overlap(const Point& shift) const {
        return step_from(second_.shifted(shift), {}).has_value();
    }
    /// Nothing if it is longer than `limit`.
    [[nodiscard]] std::optional<WayOut> along(const Point& direction, double limit) const;

private:
    /// Nothing if the two at most touch. Without a direction, its length means nothing.
    [[nodiscard]] std::optional<WayOut> step_from(const Part& moved, const Point& direction) const;
    [[nodiscard]] std::optional<WayOut> step_by_crossings(const Part& moved,
                                                          const Point& direction) const;
    [[nodiscard]] double chord_of(const Part& part, const Point& p, const Point& direction) const;

    const Part& first_;
    const Part& second_;
    Insides insides_;
    double finest_;  ///< the deepest overlap that counts as touching
};

}  // namespace gts_bbox
