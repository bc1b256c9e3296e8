#include "index/call.hpp"

#include <algorithm>

#include "index/error.hpp"

namespace gts_bbox {
namespace {

const GtsBBArray& one_for_each_row(const GtsBBArray& array, std::size_t rows, const char* name) {
    if (array.count != rows) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has %zu rows, but the query has %zu", name, array.count,
             rows);
    }
    return array;
}

}  // namespace

void Call::adopt(const GtsBBOptions& given, unsigned honoured, std::size_t rows) {
    options_ = read_sized(given, "options");
    const auto is_used = [&](bool is_set, unsigned field, const char* name) {
        if (is_set && (honoured & field) == 0) {
            fail(GTS_BB_ERROR_ARGUMENT, "options sets %s, which has no meaning here", name);
        }
        return is_set;
    };
    if (is_used(options_.limits != nullptr, option::limits, "limits")) {
        limits_.emplace(one_for_each_row(*options_.limits, rows, "limits"), 1, "limits");
    }
    if (is_used(options_.skip != nullptr, option::skip, "skip")) {
        skips_per_row_ = rows == 0 ? 0 : options_.skip->count / rows;
        const bool is_whole = skips_per_row_ > 0 && options_.skip->count % rows == 0;
        skip_.emplace(is_whole ? *options_.skip : one_for_each_row(*options_.skip, rows, "skip"),
                      "skip");
    }
    if (is_used(options_.cull != GTS_BB_CULL_NONE, option::cull, "cull") &&
        options_.cull != GTS_BB_CULL_BACK && options_.cull != GTS_BB_CULL_FRONT) {
        fail(GTS_BB_ERROR_ARGUMENT, "cull is %d, which is not a GtsBBCull", options_.cull);
    }
    if (is_used(options_.sign != GTS_BB_SIGN_SOLID, option::sign, "sign") &&
        options_.sign != GTS_BB_SIGN_NORMAL) {
        fail(GTS_BB_ERROR_ARGUMENT, "sign is %d, which is not a GtsBBSign", options_.sign);
    }
    if (is_used(options_.weld != 0, option::weld, "weld"))
        check_not_negative(options_.weld, "weld");
    is_used(options_.pose != nullptr, option::pose, "pose");
    if (is_used(options_.solid != 0, option::solid, "solid") && options_.solid < GTS_BB_SOLID_NEVER)
        fail(GTS_BB_ERROR_ARGUMENT, "solid is %d, which is not a GtsBBSolid", options_.solid);
    execution_.threads = options_.threads;
    const bool is_silent = (honoured & option::build_progress) != 0 && options_.build_progress == 0;
    if (options_.progress != nullptr && !is_silent)
        execution_.progress = relay_.emplace(options_, rows);
}

void Call::reject_limit(std::size_t row) const {
    fail(GTS_BB_ERROR_ARGUMENT, "the limit of row %zu is %g, but must be 0 or more", row,
         limits_->at(row));
}

Call::Relay::Relay(const GtsBBOptions& options, std::size_t total)
    : options_(options), total_(std::max<std::size_t>(total, 1)), checkpoint_(*this) {}

void Call::Relay::operator()(std::size_t done, std::size_t total) const {
    done_ = done;
    total_ = total;
    if (done == total) next_report_ = {};
    (*this)();
}

void Call::Relay::operator()() const {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_report_) return;
    next_report_ = now + std::chrono::milliseconds(20);
    const Checkpoint::Pause pause;  // the function may query
    if (options_.progress(done_, total_, options_.progress_data) != 0) throw Cancelled{};
}

}  // namespace gts_bbox
