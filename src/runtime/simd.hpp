// SIMD lanes over GCC and Clang vector extensions. A value wider than the CPU's registers is an
// array of native vectors, because GCC would compare an oversized vector one lane at a time.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// Code compiled per instruction set lives in a namespace of that name.
#ifndef GTS_BBOX_ISA
#define GTS_BBOX_ISA baseline
#endif

namespace gts_bbox::GTS_BBOX_ISA {

#ifdef __AVX2__
inline constexpr std::size_t register_bytes = 32;
#else
inline constexpr std::size_t register_bytes = 16;
#endif

template <class T, std::size_t Bytes>
struct NativeVector {
    // NOLINTNEXTLINE(modernize-use-using): GCC takes the attribute only on a typedef
    typedef T Type __attribute__((vector_size(Bytes)));
};

template <class T, std::size_t N>
class Lanes {
    static constexpr std::size_t part_bytes =
        N * sizeof(T) < register_bytes ? N * sizeof(T) : register_bytes;
    static constexpr std::size_t part_lanes = part_bytes / sizeof(T);
    static constexpr std::size_t part_count = N / part_lanes;
    using Part = typename NativeVector<T, part_bytes>::Type;
    using Bits = typename NativeVector<std::int32_t, part_bytes>::Type;
    /// The floating-point lanes of the same width.
    using Real = Lanes<std::conditional_t<sizeof(T) == sizeof(float), float, double>, N>;
    template <class, std::size_t>
    friend class Lanes;

public:
    /// The outcome of a comparison.
    struct Mask {
        Bits parts[part_count];

        /// Lane i is true if bit i is set.
        static Mask from_bits(unsigned bits) {
            static_assert(sizeof(T) == sizeof(std::int32_t));
            return mask([&](std::size_t i) {
                const Bits lane_bits = [&]<std::size_t... K>(std::index_sequence<K...>) {
                    return Bits{1 << (i * part_lanes + K)...};
                }
                (std::make_index_sequence<part_lanes>());
                return (lane_bits & static_cast<std::int32_t>(bits)) == lane_bits;
            });
        }

        /// Bit i is set if lane i is true.
        [[nodiscard]] unsigned bits() const {
            unsigned result = 0;
            for (std::size_t i = 0; i < part_count; ++i) {
                result |= Real::sign_bits(Real::as_part(parts[i])) << (i * part_lanes);
            }
            return result;
        }
    };

    Lanes() = default;
    explicit Lanes(T value) {
        *this = make([&](std::size_t) { return value - Part{}; });
    }

    /// Lane i becomes `lane(i)`.
    template <class Function>
    static Lanes generate(Function lane) {
        return make([&](std::size_t i) {
            const std::size_t first = i * part_lanes;
            return [&]<std::size_t... K>(std::index_sequence<K...>) {
                return Part{static_cast<T>(lane(first + K))...};
            }
            (std::make_index_sequence<part_lanes>());
        });
    }

    /// For integers: -1 where it is true, and 0 elsewhere.
    static Lanes from_mask(Mask mask) {
        return make([&](std::size_t i) { return mask.parts[i]; });
    }

    static Lanes load(const T* values) {
        return make([&](std::size_t i) {
            Part part;
            std::memcpy(&part, values + i * part_lanes, sizeof part);
            return part;
        });
    }

    /// From floats, which are widened if the lanes are doubles.
    static Lanes widen(const float* values) {
        return make([&](std::size_t i) {
            typename NativeVector<float, part_lanes * sizeof(float)>::Type narrow;
            std::memcpy(&narrow, values + i * part_lanes, sizeof narrow);
            return __builtin_convertvector(narrow, Part);
        });
    }

    void store(T* values) const {
        for (std::size_t i = 0; i < part_count; ++i) {
            std::memcpy(values + i * part_lanes, &parts_[i], sizeof(Part));
        }
    }

    /// For integers: bit i is set if lane i is negative.
    [[nodiscard]] unsigned negative_bits() const {
        return mask([&](std::size_t i) { return parts_[i]; }).bits();
    }

    T operator[](std::size_t lane) const { return parts_[lane / part_lanes][lane % part_lanes]; }

    /// One lane in all. It is read from memory, where that takes no shuffle.
    [[nodiscard]] Lanes broadcast(std::size_t lane) const {
        T value;
        std::memcpy(&value, reinterpret_cast<const std::byte*>(parts_) + lane * sizeof(T),
                    sizeof value);
        return Lanes(value);
    }

    friend Lanes operator+(const Lanes& a, const Lanes& b) {
        return make([&](std::size_t i) { return a.parts_[i] + b.parts_[i]; });
    }
    friend Lanes operator-(const Lanes& a, const Lanes& b) {
        return make([&](std::size_t i) { return a.parts_[i] - b.parts_[i]; });
    }
    friend Lanes operator*(const Lanes& a, const Lanes& b) {
        return make([&](std::size_t i) { return a.parts_[i] * b.parts_[i]; });
    }
    friend Lanes operator/(const Lanes& a, const Lanes& b) {
        return make([&](std::size_t i) { return a.parts_[i] / b.parts_[i]; });
    }
    /// a b + c, rounded once or twice as the CPU likes. It is only for tests that reject.
    friend Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) {
        return make([&](std::size_t i) { return fused(a.parts_[i], b.parts_[i], c.parts_[i]); });
    }
    /// c - a b, in the same way.
    friend Lanes multiply_subtract_from(const Lanes& a, const Lanes& b, const Lanes& c) {
        return make(
            [&](std::size_t i) { return fused_less(a.parts_[i], b.parts_[i], c.parts_[i]); });
    }
    friend Mask operator<(const Lanes& a, const Lanes& b) {
        return mask([&](std::size_t i) { return is_less(a.parts_[i], b.parts_[i]); });
    }
    friend Mask operator<=(const Lanes& a, const Lanes& b) {
        return mask([&](std::size_t i) { return is_at_most(a.parts_[i], b.parts_[i]); });
    }
    friend Mask operator>(const Lanes& a, const Lanes& b) { return b < a; }
    friend Mask both(const Mask& a, const Mask& b) {
        return mask([&](std::size_t i) { return a.parts[i] & b.parts[i]; });
    }

    friend Mask either(const Mask& a, const Mask& b) {
        return mask([&](std::size_t i) { return a.parts[i] | b.parts[i]; });
    }

    friend Lanes min(const Lanes& a, const Lanes& b) {
        return make([&](std::size_t i) { return smaller(a.parts_[i], b.parts_[i]); });
    }
    friend Lanes max(const Lanes& a, const Lanes& b) {
        return make([&](std::size_t i) { return larger(a.parts_[i], b.parts_[i]); });
    }
    friend Lanes abs(const Lanes& a) {
        return make(
            [&](std::size_t i) { return as_part(as_bits(a.parts_[i]) & ~as_bits(-Part{})); });
    }
    friend Lanes sqrt(const Lanes& a) {
        return make([&](std::size_t i) { return root(a.parts_[i]); });
    }
    friend Lanes select(const Mask& condition, const Lanes& a, const Lanes& b) {
        return make(
            [&](std::size_t i) { return blend(condition.parts[i], a.parts_[i], b.parts_[i]); });
    }
    friend Lanes select(bool condition, const Lanes& a, const Lanes& b) {
        return condition ? a : b;
    }

    // Reductions leave their result in every lane. They pair lanes in the same order at any
    // register width, so that sums do not depend on the instruction set.
    friend Lanes min_of_lanes(const Lanes& a) {
        return a.reduce([](Lanes x, Lanes y) { return min(x, y); });
    }
    friend Lanes max_of_lanes(const Lanes& a) {
        return a.reduce([](Lanes x, Lanes y) { return max(x, y); });
    }
    friend Lanes sum_of_lanes(const Lanes& a) {
        return a.reduce([](Lanes x, Lanes y) { return x + y; });
    }

private:
    // Loops here, or operands by value, would keep the parts in memory until late in a compilation,
    // and double its time.
    static_assert(part_count <= 4);

    template <class Function>
    static Lanes make(const Function& part) {
        Lanes result;
        result.parts_[0] = part(0);
        if constexpr (part_count > 1) result.parts_[1] = part(1);
        if constexpr (part_count > 2) result.parts_[2] = part(2);
        if constexpr (part_count > 3) result.parts_[3] = part(3);
        return result;
    }

    template <class Function>
    static Mask mask(const Function& part) {
        Mask result;
        result.parts[0] = as_bits(part(0));
        if constexpr (part_count > 1) result.parts[1] = as_bits(part(1));
        if constexpr (part_count > 2) result.parts[2] = as_bits(part(2));
        if constexpr (part_count > 3) result.parts[3] = as_bits(part(3));
        return result;
    }

    template <std::size_t Distance = N / 2, class Function>
    [[nodiscard]] Lanes reduce(Function combine) const {
        const Lanes partners = make([&](std::size_t i) {
            return [&]<std::size_t... K>(std::index_sequence<K...>) {
                const Part part = parts_[i ^ (Distance / part_lanes)];
                return Part{part[K ^ (Distance % part_lanes)]...};
            }
            (std::make_index_sequence<part_lanes>());
        });
        if constexpr (Distance == 1) {
            return combine(*this, partners);
        } else {
            return combine(*this, partners).template reduce<Distance / 2>(combine);
        }
    }

    template <class Vector>
    static Bits as_bits(Vector vector) {
        return reinterpret_cast<Bits>(vector);
    }
    static Part as_part(Bits bits) { return reinterpret_cast<Part>(bits); }
    static Part blend(Bits chosen, Part a, Part b) {
        return as_part((chosen & as_bits(a)) | (~chosen & as_bits(b)));
    }

#ifdef __aarch64__
// With -ftrapping-math, Clang would compare one lane at a time, also through the intrinsics.
#define GTS_BBOX_RETURN_COMPARISON(name, operation)                       \
    Bits result;                                                          \
    if constexpr (std::is_integral_v<T>) {                                \
        result = a operation b;                                           \
    } else if constexpr (sizeof(T) == 4) {                                \
        asm(name " %0.4s, %1.4s, %2.4s" : "=w"(result) : "w"(b), "w"(a)); \
    } else {                                                              \
        asm(name " %0.2d, %1.2d, %2.2d" : "=w"(result) : "w"(b), "w"(a)); \
    }                                                                     \
    return result;
#else
#define GTS_BBOX_RETURN_COMPARISON(name, operation) return as_bits(a operation b);
#endif
    static Bits is_less(Part a, Part b) {
        GTS_BBOX_RETURN_COMPARISON("fcmgt", <)
    }
    static Bits is_at_most(Part a, Part b) {
        GTS_BBOX_RETURN_COMPARISON("fcmge", <=)
    }
#undef GTS_BBOX_RETURN_COMPARISON

#ifdef __SSE2__
// The intrinsic of that name for this lane type and register width.
#define GTS_BBOX_RETURN_X86(name, ...)                  \
    if constexpr (part_bytes == 32 && sizeof(T) == 4) { \
        return _mm256_##name##_ps(__VA_ARGS__);         \
    } else if constexpr (part_bytes == 32) {            \
        return _mm256_##name##_pd(__VA_ARGS__);         \
    } else if constexpr (sizeof(T) == 4) {              \
        return _mm_##name##_ps(__VA_ARGS__);            \
    } else {                                            \
        return _mm_##name##_pd(__VA_ARGS__);            \
    }
    static Part smaller(Part a, Part b) {
        GTS_BBOX_RETURN_X86(min, a, b)
    }
    static Part larger(Part a, Part b) {
        GTS_BBOX_RETURN_X86(max, a, b)
    }
    static Part root(Part a) {
        GTS_BBOX_RETURN_X86(sqrt, a)
    }
    static unsigned sign_bits(Part a) {
        GTS_BBOX_RETURN_X86(movemask, a)
    }
    static Part fused(Part a, Part b, Part c) {
#ifdef GTS_BBOX_AVX2
        GTS_BBOX_RETURN_X86(fmadd, a, b, c)
#else
        return a * b + c;
#endif
    }
    static Part fused_less(Part a, Part b, Part c) {
#ifdef GTS_BBOX_AVX2
        GTS_BBOX_RETURN_X86(fnmadd, a, b, c)
#else
        return c - a * b;
#endif
    }
#undef GTS_BBOX_RETURN_X86
#else
    static Part smaller(Part a, Part b) {
        return blend(is_less(a, b), a, b);
    }
    static Part larger(Part a, Part b) {
        return blend(is_less(b, a), a, b);
    }
    static Part fused(Part a, Part b, Part c) {
        return a * b + c;
    }
    static Part fused_less(Part a, Part b, Part c) {
        return c - a * b;
    }
#ifdef __aarch64__
    static Part root(Part a) {
        if constexpr (sizeof(T) == 4) {
            return vsqrtq_f32(a);
        } else {
            return vsqrtq_f64(a);
        }
    }
    static unsigned sign_bits(Part a) {
        if constexpr (sizeof(T) == 4) {
            return vaddvq_u32(
                vshlq_u32(vshrq_n_u32(vreinterpretq_u32_f32(a), 31), int32x4_t{0, 1, 2, 3}));
        } else {
            return vaddvq_u64(
                vshlq_u64(vshrq_n_u64(vreinterpretq_u64_f64(a), 63), int64x2_t{0, 1}));
        }
    }
#else
    static Part root(Part a) {
        for (std::size_t k = 0; k < part_lanes; ++k) a[k] = std::sqrt(a[k]);
        return a;
    }
    static unsigned sign_bits(Part a) {
        unsigned result = 0;
        for (std::size_t k = 0; k < part_lanes; ++k) result |= (std::signbit(a[k]) ? 1U : 0U) << k;
        return result;
    }
#endif
#endif

    Part parts_[part_count];
};

using Float4 = Lanes<float, 4>;
using Float8 = Lanes<float, 8>;
using Int4 = Lanes<std::int32_t, 4>;
using Int8 = Lanes<std::int32_t, 8>;
using Double2 = Lanes<double, 2>;
using Double4 = Lanes<double, 4>;
using Double8 = Lanes<double, 8>;

template <std::size_t N>
Lanes<float, N> narrow(const Lanes<double, N>& value) {
    return Lanes<float, N>::generate([&](std::size_t lane) { return value[lane]; });
}

/// Removes the lowest set bit, and returns its position.
inline unsigned pop_lowest(unsigned& bits) {
    const auto position = static_cast<unsigned>(std::countr_zero(bits));
    bits &= bits - 1;
    return position;
}

/// Some of eight lanes, in the order in which their positions rise once the bits of `flip` are
/// flipped.
class LaneOrder {
public:
    explicit LaneOrder(unsigned lanes, unsigned flip = 0) : digits_(table[lanes][flip]) {}

    /// Copies their values to `to`, which may be where those are. It writes up to eight values.
    template <class T>
    void copy(const T* values, T* to) const {
        static_assert(sizeof(T) == sizeof(std::uint32_t));
#ifdef __AVX2__
        const __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32(static_cast<int>(digits_)),
                                                _mm256_setr_epi32(0, 3, 6, 9, 12, 15, 18, 21));
        _mm256_storeu_si256(
            reinterpret_cast<__m256i*>(to),
            _mm256_permutevar8x32_epi32(
                _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values)), order));
#else
        // There are seldom more than four.
        for (std::size_t i = 0; i < 4; ++i) to[i] = values[digits_ >> 3 * i & 7];
        for (std::size_t i = 4; i < digits_ >> 24; ++i) to[i] = values[digits_ >> 3 * i & 7];
#endif
    }

private:
    /// An octal digit for each position, and above those their count.
    static constexpr auto table = [] {
        std::array<std::array<std::uint32_t, 8>, 256> all{};
        for (unsigned lanes = 0; lanes < 256; ++lanes) {
            for (unsigned flip = 0; flip < 8; ++flip) {
                std::uint32_t digits = 0;
                for (unsigned i = 0; i < 8; ++i) {
                    if ((lanes >> (i ^ flip) & 1) != 0)
                        digits += (1U << 24) + ((i ^ flip) << 3 * (digits >> 24));
                }
                all[lanes][flip] = digits;
            }
        }
        return all;
    }();

    std::uint32_t digits_;
};

/// Copies those of eight values that are in `lanes` to `end`, and returns the new end.
template <class T>
T* append_lanes(const T* values, unsigned lanes, T* end) {
    LaneOrder(lanes).copy(values, end);
    return end + std::popcount(lanes);
}

}  // namespace gts_bbox::GTS_BBOX_ISA
