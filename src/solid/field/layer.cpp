#include "solid/field/layer.hpp"

#include "solid/tolerances.hpp"

namespace gts_bbox {

std::optional<bool> Layer::holds_winding(double winding, double doubt) const {
    double size = abs(winding);
    if (is_by_parity != 0) size = abs(size - 2 * std::round(size / 2));
    const double excess = size - chosen::winding_threshold;
    if (abs(excess) > (doubt == 0 ? 0 : doubt + measured::rim_sum_error)) return excess > 0;
    return {};
}

// The chords' error is a bound, but the far field's is only measured. Within those errors, every
// way gives what the last one would.
bool holds(const Layer& layer, const Rims& rims, const Point& p, std::int64_t crossings,
           FunctionRef<const FarField&()> far_field) {
    if (!layer.is_open()) return layer.holds_winding(crossings);
    const auto sum = static_cast<double>(crossings);
    for (double tolerance = tuned::rough_chord_error;
         layer.is_sieve == 0 && tolerance > tuned::fine_chord_error; tolerance /= 8) {
        const std::optional<Estimate> share = rims.estimate(layer.rim, {p, p}, tolerance);
        if (!share) break;
        const double doubt = share->error + measured::chord_sum_error;
        if (const auto verdict = layer.holds_winding(sum + share->value, doubt)) return *verdict;
    }
    if (!rims.is_short(layer.rim)) {
        for (const auto& [remoteness, error] : measured::far_field_errors) {
            if (const auto verdict = layer.holds_winding(far_field().at(p, remoteness), error))
                return *verdict;
        }
    }
    return layer.holds_winding(sum + rims.share(layer.rim, {p, 2}), 0).value_or(false);
}

}  // namespace gts_bbox
