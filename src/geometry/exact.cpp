#include "geometry/exact.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "geometry/tolerances.hpp"

namespace gts_bbox {

Exact::Exact(double value) : sign_(std::signbit(value) ? -1 : 1), size_(3) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const int biased_exponent = static_cast<int>(bits >> 52) & 0x7ff;
    const std::uint64_t hidden_bit = std::uint64_t{1} << 52;
    const std::uint64_t mantissa = (bits % hidden_bit) | (biased_exponent == 0 ? 0 : hidden_bit);
    const int bit_exponent = std::max(biased_exponent, 1) - 1075;
    const int shift = bit_exponent & (digit_bits - 1);
    exponent_ = (bit_exponent - shift) / digit_bits;
    const std::uint64_t upper = mantissa >> (digit_bits - shift);
    digits_[0] = static_cast<std::uint32_t>(mantissa << shift);
    digits_[1] = static_cast<std::uint32_t>(upper);
    digits_[2] = static_cast<std::uint32_t>(upper >> digit_bits);
    trim();
}

void Exact::trim() {
    while (size_ > 0 && digits_[size_ - 1] == 0) --size_;
    if (size_ == 0) exponent_ = 0;
}

std::uint32_t Exact::digit_at(int place) const {
    return place >= exponent_ && place < top() ? digits_[place - exponent_] : 0;
}

bool Exact::is_smaller_than(const Exact& other) const {
    const int bottom = std::min(exponent_, other.exponent_);
    for (int place = std::max(top(), other.top()) - 1; place >= bottom; --place) {
        if (digit_at(place) != other.digit_at(place))
            return digit_at(place) < other.digit_at(place);
    }
    return false;
}

Exact Exact::sum(const Exact& a, const Exact& b, int b_sign) {
    const bool b_leads = a.is_smaller_than(b);
    const Exact& larger = b_leads ? b : a;
    const Exact& smaller = b_leads ? a : b;
    const std::int64_t smaller_factor = a.sign_ == b_sign ? 1 : -1;

    Exact result;
    result.sign_ = b_leads ? b_sign : a.sign_;
    result.exponent_ = smaller.size_ == 0 ? larger.exponent_ : std::min(a.exponent_, b.exponent_);
    result.size_ = larger.top() + 1 - result.exponent_;
    assert(result.size_ <= max_digits);
    std::int64_t carry = 0;
    for (int i = 0; i < result.size_; ++i) {
        const int place = result.exponent_ + i;
        carry += larger.digit_at(place) + smaller_factor * smaller.digit_at(place);
        result.digits_[i] = static_cast<std::uint32_t>(carry);
        carry >>= digit_bits;
    }
    result.trim();
    return result;
}

Exact operator*(const Exact& a, const Exact& b) {
    Exact result;
    result.sign_ = a.sign_ * b.sign_;
    result.exponent_ = a.exponent_ + b.exponent_;
    result.size_ = a.size_ + b.size_;
    assert(result.size_ <= Exact::max_digits);
    std::fill_n(result.digits_.begin(), b.size_, 0);
    for (int i = 0; i < a.size_; ++i) {
        std::uint64_t carry = 0;
        for (int j = 0; j < b.size_; ++j) {
            carry += std::uint64_t{a.digits_[i]} * b.digits_[j] + result.digits_[i + j];
            result.digits_[i + j] = static_cast<std::uint32_t>(carry);
            carry >>= Exact::digit_bits;
        }
        result.digits_[i + b.size_] = static_cast<std::uint32_t>(carry);
    }
    result.trim();
    return result;
}

/// The value over 2^(32 top), rounded once from its first 64 significant bits.
double Exact::leading_digits() const {
    const int spare = std::countl_zero(digit_at(top() - 1));
    const std::uint64_t head =
        std::uint64_t{digit_at(top() - 1)} << digit_bits | digit_at(top() - 2);
    const std::uint64_t tail = std::uint64_t{digit_at(top() - 3)} >> (digit_bits - spare);
    return sign_ * std::ldexp(static_cast<double>(head << spare | tail), -2 * digit_bits - spare);
}

double Exact::rough_quotient(const Exact& a, const Exact& b) {
    return std::ldexp(a.leading_digits() / b.leading_digits(), digit_bits * (a.top() - b.top()));
}

double quotient(const Exact& a, const Exact& b) {
    const double guess = Exact::rough_quotient(a, b);
    if (std::isinf(guess)) return guess;
    // The exact remainder is good for another 50 bits, which nearly always settles the rounding.
    const double correction = Exact::rough_quotient(a - Exact(guess) * b, b);
    const double low = guess + (correction - derived::rough_quotient_error * std::abs(correction));
    const double high = guess + (correction + derived::rough_quotient_error * std::abs(correction));
    if (low == high || std::isinf(low) || std::isinf(high)) return high + 0.0;  // never -0
    const int side = (a + a - (Exact(low) + Exact(high)) * b).sign() * b.sign();
    return side < 0 ? low : side > 0 ? high : low / 2 + high / 2;
}

}  // namespace gts_bbox
