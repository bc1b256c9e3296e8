#include "runtime/system/cgroup.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>

namespace gts_bbox::system {
namespace {

/// Empty if there is no such file. Streams would bring a static constructor into the library.
std::string text_of(const std::string& path) {
    std::array<char, 4096> text{};
    if (std::FILE* file = std::fopen(path.c_str(), "re")) {
        text[std::fread(text.data(), 1, text.size() - 1, file)] = 0;
        std::fclose(file);
    }
    return text.data();
}

/// `limit` is a time and its period. The time is "max" or -1 where there is no limit.
unsigned cpus_in(const std::string& limit) {
    char* rest = nullptr;
    const long long time = std::strtoll(limit.c_str(), &rest, 10);
    const long long period = std::strtoll(rest, nullptr, 10);
    return time > 0 && period > 0 ? std::min<long long>((time - 1) / period + 1, UINT_MAX)
                                  : UINT_MAX;
}

}  // namespace

unsigned cpu_quota(const std::string& root) {
    const std::string groups = std::string(1, '\n').append(text_of(root + "/proc/self/cgroup"));
    unsigned cpus = UINT_MAX;
    // Every group above the process's own limits it too.
    const auto climb = [&](const std::string& marker, const std::string& mount, auto limit_in) {
        const std::size_t line = groups.find(marker);
        if (line == std::string::npos) return;
        const std::size_t start = line + marker.size();
        const std::string top = root + "/sys/fs/cgroup" + mount;
        std::string group = top + groups.substr(start, groups.find('\n', start) - start);
        for (; group.size() >= top.size(); group.resize(group.rfind('/')))
            cpus = std::min(cpus, cpus_in(limit_in(group)));
    };
    climb("\n0::", "", [](const std::string& group) { return text_of(group + "/cpu.max"); });
    for (const char* marker : {":cpu:", ":cpu,cpuacct:", ":cpuacct,cpu:"}) {
        climb(marker, "/cpu", [](const std::string& group) {
            return text_of(group + "/cpu.cfs_quota_us") + text_of(group + "/cpu.cfs_period_us");
        });
    }
    return cpus;
}

}  // namespace gts_bbox::system
