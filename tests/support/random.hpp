// Seeded random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "geometry/box.hpp"

namespace gts_bbox::test {

/// SplitMix64.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }

    std::size_t below(std::size_t count) { return bits() % count; }
    bool one_in(std::size_t count) { return below(count) == 0; }
    double whole(int low, int high) { return low + static_cast<double>(below(high - low + 1)); }

    double between(double low, double high) {
        return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
    }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    Point in(const Box3& box) {
        return {between(box.low[0], box.high[0]), between(box.low[1], box.high[1]),
                between(box.low[2], box.high[2])};
    }

    Point in_cube(double half_size) {
        return in({{-half_size, -half_size, -half_size}, {half_size, half_size, half_size}});
    }

    Point on_lattice(int reach) {
        return {whole(-reach, reach), whole(-reach, reach), whole(-reach, reach)};
    }

private:
    std::uint64_t state_;
};

}  // namespace gts_bbox::test
