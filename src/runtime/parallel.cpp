#include "runtime/parallel.hpp"

#include <pthread.h>

#include <algorithm>

#include "runtime/settings.hpp"
#include "runtime/team.hpp"

namespace gts_bbox {

unsigned Execution::threads_for(std::size_t shares) const {
    if (shares < 2) return 1;
    const unsigned allowed = threads == 0 ? default_thread_count() : threads;
    return static_cast<unsigned>(std::min<std::size_t>({allowed, shares, max_threads}));
}

void parallel_tasks(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> task) {
    if (threads > 1) return Team::share(count, threads, task);
    for (std::size_t i = 0; i < count; ++i) task(i);
}

void detail::run_in_parts(std::size_t count, std::size_t grain, const Execution& execution,
                          FunctionRef<void(std::size_t, std::size_t)> body) {
    const std::size_t runs = (count + grain - 1) / grain;
    const pthread_t caller = pthread_self();
    parallel_tasks(runs, execution.threads_for(runs / 4), [&](std::size_t run) {
        const std::size_t begin = run * grain;
        if (pthread_equal(pthread_self(), caller) != 0) execution.report(begin, count);
        body(begin, std::min(begin + grain, count));
    });
    execution.report(count, count);
}

}  // namespace gts_bbox
