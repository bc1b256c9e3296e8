// The options of one call, checked and put into effect.
#pragma once

#include <chrono>
#include <optional>

#include "contact/part.hpp"
#include "index/arguments.hpp"
#include "runtime/parallel.hpp"
#include "runtime/small_vector.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {

/// The fields of GtsBBOptions that only some functions honour.
namespace option {
enum : unsigned {
    none = 0,
    limits = 1 << 0,
    skip = 1 << 1,
    cull = 1 << 2,
    pose = 1 << 3,
    solid = 1 << 4,
    sign = 1 << 5,
    weld = 1 << 6,
    build_progress = 1 << 7,  ///< marks a build, which reports only if that field is set
};
}

/// While it lives, the caller's progress function can cancel any work on this thread.
class Call {
public:
    /// `rows` is the size of the batch, and the total until the first report gives another.
    Call(const GtsBBOptions* options, unsigned honoured, std::size_t rows) {
        if (options != nullptr) adopt(*options, honoured, rows);
    }

    [[nodiscard]] const GtsBBOptions& options() const { return options_; }
    [[nodiscard]] const Execution& execution() const { return execution_; }

    [[nodiscard]] Insides insides() const {
        return options_.solid == 0  ? Insides::outward
               : options_.solid > 0 ? Insides::all
                                    : Insides::none;
    }

    /// The lesser of the row's own limit and `overall`; NaN if the row's is.
    [[nodiscard]] double limit(std::size_t row, double overall) const {
        if (!limits_) return overall;
        const double own = limits_->at(row);
        return std::isless(overall, own) ? overall : own;
    }

    /// The same for a distance. A negative one fails the call.
    [[nodiscard]] double distance_limit(std::size_t row, double overall) const {
        const double distance = limit(row, overall);
        if (std::isless(distance, 0.0)) reject_limit(row);
        return distance;
    }

    /// The same for a margin, where 0 is what a caller gives for none.
    [[nodiscard]] double margin(std::size_t row, double overall) const {
        if (overall == 0 && limits_) overall = no_limit;
        return distance_limit(row, overall);
    }

    [[nodiscard]] std::size_t skips_per_row() const { return skips_per_row_; }

    /// The ids that some rows ignore, one row after another.
    class Skips {
    public:
        Skips() = default;
        Skips(const Call& call, std::size_t row) { add(call, row); }

        void add(const Call& call, std::size_t first_row, std::size_t rows = 1) {
            for (std::size_t i = 0; i < rows * call.skips_per_row_; ++i)
                ids_.push_back(call.skip_->id_at(first_row * call.skips_per_row_ + i));
        }
        operator std::span<const Id>() const { return ids_; }
        operator Skipped() const { return {ids_}; }

    private:
        SmallVector<Id, 256> ids_;
    };
    /// For a call that skips one at most.
    [[nodiscard]] Id skipped(std::size_t row) const { return skip_ ? skip_->id_at(row) : no_id; }

private:
    /// Passes progress on to the caller's function, but not so often that a slow one would matter.
    class Relay {
    public:
        Relay(const GtsBBOptions& options, std::size_t total);
        void operator()(std::size_t done, std::size_t total) const;
        /// Repeats the last report, if that is some time ago.
        void operator()() const;

    private:
        const GtsBBOptions& options_;
        mutable std::size_t done_ = 0;
        mutable std::size_t total_;
        mutable std::chrono::steady_clock::time_point next_report_;
        Checkpoint checkpoint_;
    };

    void adopt(const GtsBBOptions& given, unsigned honoured, std::size_t rows);
    [[noreturn]] void reject_limit(std::size_t row) const;

    GtsBBOptions options_{};
    Execution execution_;
    std::optional<RealRows> limits_;
    std::optional<IdRows> skip_;
    std::size_t skips_per_row_ = 0;
    std::optional<Relay> relay_;
};

}  // namespace gts_bbox
