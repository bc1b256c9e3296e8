// Sums of products, rounded as in libgts. Where the CPU can fuse a product into a sum, its compiler
// does, and so each expression here says which product that is. Unfused, all are the usual ones.
#pragma once

#include "geometry/vec.hpp"

namespace gts_bbox::as_libgts {

inline double multiply_add(double a, double b, double c) {
#ifdef GTS_BBOX_FUSED
    return std::fma(a, b, c);
#else
    return a * b + c;
#endif
}

/// a b + c d
inline double sum_of_products(double a, double b, double c, double d) {
    return multiply_add(a, b, c * d);
}

/// a b - c d
inline double difference_of_products(double a, double b, double c, double d) {
    return multiply_add(a, b, -(c * d));
}

/// t span + start
inline Point multiply_add(double t, const Point& span, const Point& start) {
    return {multiply_add(t, span[0], start[0]), multiply_add(t, span[1], start[1]),
            multiply_add(t, span[2], start[2])};
}

inline double dot(const Point& a, const Point& b) {
    return multiply_add(a[2], b[2], sum_of_products(a[0], b[0], a[1], b[1]));
}

inline Point cross(const Point& a, const Point& b) {
    return {difference_of_products(a[1], b[2], a[2], b[1]),
            difference_of_products(a[2], b[0], a[0], b[2]),
            difference_of_products(a[0], b[1], a[1], b[0])};
}

inline double norm2(const Point& a) {
    return as_libgts::dot(a, a);
}

inline double norm(const Point& a) {
    return sqrt(as_libgts::norm2(a));
}

}  // namespace gts_bbox::as_libgts
