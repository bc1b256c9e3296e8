// Exact arithmetic on doubles, for the rare signs that a floating-point filter cannot settle.
#pragma once

#include <array>
#include <cstdint>

namespace gts_bbox {

/// An integer times a power of two. Unlike a floating-point expansion it neither overflows nor
/// underflows, so denormals need no special care. It holds any sum of products of up to four
/// finite doubles, allocates nothing, and costs only as much as the digits in use.
class Exact {
public:
    explicit Exact(double value);

    [[nodiscard]] int sign() const { return size_ == 0 ? 0 : sign_; }

    friend Exact operator+(const Exact& a, const Exact& b) { return sum(a, b, b.sign_); }
    friend Exact operator-(const Exact& a, const Exact& b) { return sum(a, b, -b.sign_); }
    friend Exact operator*(const Exact& a, const Exact& b);

    /// The double nearest to a / b, which is the same however the ratio is written. `b` is not 0.
    friend double quotient(const Exact& a, const Exact& b);

private:
    static constexpr int digit_bits = 32;
    static constexpr int max_digits = 4 * 68;  // a double spans 2098 bits: under 68 digits

    Exact() = default;
    static Exact sum(const Exact& a, const Exact& b, int b_sign);
    static double rough_quotient(const Exact& a, const Exact& b);
    [[nodiscard]] int top() const { return exponent_ + size_; }
    [[nodiscard]] std::uint32_t digit_at(int place) const;
    [[nodiscard]] bool is_smaller_than(const Exact& other) const;
    [[nodiscard]] double leading_digits() const;
    void trim();

    int sign_ = 1;
    int exponent_ = 0;  ///< the place of digits_[0]
    int size_ = 0;
    std::array<std::uint32_t, max_digits> digits_;  ///< the magnitude, least significant first
};

}  // namespace gts_bbox
