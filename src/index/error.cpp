#include "index/error.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <new>

#include "contact/tolerances.hpp"

namespace gts_bbox {
namespace {

/// Holds its text in place, so that reporting an error allocates nothing.
struct Failure {
    GtsBBStatus status;
    std::array<char, 440> cause;
};

thread_local std::array<char, 512> last_error;

GtsBBStatus report(const char* name, GtsBBStatus status, const char* cause) {
    std::snprintf(last_error.data(), last_error.size(), "%s: %s", name, cause);
    return status;
}

}  // namespace

void fail(GtsBBStatus status, const char* format, ...) {
    Failure failure{status, {}};
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(failure.cause.data(), failure.cause.size(), format, arguments);
    va_end(arguments);
    throw Failure(failure);
}

int& last_system_error() {
    thread_local int number = 0;
    return number;
}

GtsBBStatus guarded(const char* name, FunctionRef<void()> body) {
    try {
        body();
        return GTS_BB_OK;
    } catch (const Failure& failure) {
        return report(name, failure.status, failure.cause.data());
    } catch (const TooFine& refusal) {
        std::snprintf(last_error.data(), last_error.size(),
                      "%s: tolerance is %g, but rounding allows these meshes only %g", name,
                      refusal.tolerance, refusal.finest);
        return GTS_BB_ERROR_LIMIT;
    } catch (const Cancelled&) {
        return report(name, GTS_BB_ERROR_CANCELLED, "cancelled by the progress function");
    } catch (const std::bad_alloc&) {
        return report(name, GTS_BB_ERROR_MEMORY, "out of memory");
    }
}

}  // namespace gts_bbox

const char* gts_bb_last_error(void) {
    return gts_bbox::last_error.data();
}
