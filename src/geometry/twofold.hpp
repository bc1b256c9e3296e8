// Numbers of about twice a double's precision, after Dekker, "A Floating-Point Technique for
// Extending the Available Precision" (1971).
#pragma once

namespace gts_bbox {

/// The sum `high + low`. An operation errs by under 2^-102 of its operands' sizes, barring
/// underflow.
struct Twofold {
    double high;
    double low;

    /// These two are exact.
    static Twofold sum(double a, double b) {
        const double rounded = a + b;
        const double rounded_b = rounded - a;
        return {rounded, (a - (rounded - rounded_b)) + (b - rounded_b)};
    }

    static Twofold product(double a, double b) {
        const auto halves = [](double x) {
            constexpr double splitter = (1 << 27) + 1;  // Veltkamp's
            const double spread = splitter * x;
            const double upper = spread - (spread - x);
            return Twofold{upper, x - upper};
        };
        const auto [a1, a2] = halves(a);
        const auto [b1, b2] = halves(b);
        return {a * b, ((a1 * b1 - a * b) + a1 * b2 + a2 * b1) + a2 * b2};
    }

    friend Twofold operator+(Twofold a, Twofold b) {
        const Twofold highs = sum(a.high, b.high);
        return sum(highs.high, highs.low + (a.low + b.low));
    }
    friend Twofold operator-(Twofold a, Twofold b) { return a + Twofold{-b.high, -b.low}; }
    friend Twofold operator*(Twofold a, Twofold b) {
        const Twofold highs = product(a.high, b.high);
        return {highs.high, highs.low + (a.high * b.low + a.low * b.high)};
    }
};

}  // namespace gts_bbox
