#pragma once

#include "geometry/box.hpp"

namespace gts_bbox {

/// Takes a box to about unit size, however small or large it is, by a shift and a power of two.
class Zoom {
public:
    explicit Zoom(const Box3& box) : origin_(centre_of(box)) {
        const int exponent = size_of(box) > 0 ? std::ilogb(size_of(box)) : 0;
        first_ = std::ldexp(1.0, -exponent / 2);
        second_ = std::ldexp(1.0, exponent / 2 - exponent);
    }

    [[nodiscard]] Point vector(const Point& v) const { return second_ * (first_ * v); }
    Point operator()(const Point& p) const { return vector(p - origin_); }
    Triangle operator()(const Triangle& t) const {
        return {(*this)(t[0]), (*this)(t[1]), (*this)(t[2])};
    }

    [[nodiscard]] const Point& origin() const { return origin_; }
    /// A length of 1 after the zoom, as it was before.
    [[nodiscard]] double unit() const { return 1 / first_ / second_; }

private:
    Point origin_;
    double first_;  ///< in two factors, as one could overflow
    double second_;
};

}  // namespace gts_bbox
