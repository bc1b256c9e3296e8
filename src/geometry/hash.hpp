#pragma once

#include <bit>
#include <cstdint>

#include "geometry/vec.hpp"

namespace gts_bbox {

inline std::uint64_t scramble(std::uint64_t bits) {
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

/// Equal points have equal hashes. Pass one hash as the seed of the next to hash several.
inline std::uint64_t hash_of(const Point& p, std::uint64_t seed = 1) {
    // Adding 0 turns -0 into 0.
    for (const double x : p) seed = scramble(seed + std::bit_cast<std::uint64_t>(x + 0.0));
    return seed;
}

}  // namespace gts_bbox
