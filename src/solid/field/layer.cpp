#include "solid/field/layer.hpp"

namespace gts_bbox {

std::optional<bool> Layer::holds_winding(Estimate winding) const {
    double size = abs(winding.value);
    if (is_by_parity != 0) size = abs(size - 2 * std::round(size / 2));
    // Just over a half, which is the very value across a flat hole.
    const Estimate excess{size - (0.5 + 0x1p-30), winding.error == 0 ? 0 : winding.error + 0x1p-33};
    if (!excess.has_certain_sign()) return {};
    return excess.value > 0;
}

// Each way ends only once it is sure, so all give what the last one would.
bool holds(const Layer& layer, const Rims& rims, const Point& p, std::int64_t crossings,
           FunctionRef<const FarField&()> far_field) {
    const auto sum = static_cast<double>(crossings);
    for (double tolerance = rough_tolerance; layer.is_sieve == 0 && tolerance > 1e-4;
         tolerance /= 8) {
        const std::optional<Estimate> share = rims.estimate(layer.rim, {p, p}, tolerance);
        if (!share) break;
        if (const auto verdict =
                layer.holds_winding(Estimate{sum + share->value, share->error + 0x1p-40}))
            return *verdict;
    }
    if (!rims.is_short(layer.rim)) {
        for (const auto& [remoteness, error] :
             {std::pair(2.0F, 0.1), {4.0F, 0.01}, {12.0F, 3e-4}}) {
            if (const auto verdict =
                    layer.holds_winding(Estimate{far_field().at(p, remoteness), error}))
                return *verdict;
        }
    }
    return layer.holds_winding(Estimate{sum + rims.share(layer.rim, {p, 2}), 0}).value_or(false);
}

}  // namespace gts_bbox
