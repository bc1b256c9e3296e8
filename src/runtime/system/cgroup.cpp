// The files are those of proc(5) and cgroups(7).
#include "runtime/system/cgroup.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace gts_bbox::system {
namespace {

using Fields = std::vector<std::string_view>;

/// Empty if there is no such file. Streams would bring a static constructor into the library.
std::string text_of(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"),
                                                               std::fclose);
    std::string text;
    std::array<char, 4096> piece;
    while (file != nullptr && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0)
        text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    return text;
}

Fields split(std::string_view text, char separator) {
    Fields fields;
    for (std::size_t start = 0; start <= text.size(); start += fields.back().size() + 1)
        fields.push_back(text.substr(start, text.find(separator, start) - start));
    return fields;
}

bool lists(std::string_view commas, std::string_view word) {
    return std::ranges::count(split(commas, ','), word) > 0;
}

/// A path of mountinfo, where a space is \040. It does not end in a slash.
std::string unescaped(std::string_view field) {
    std::string path(field == "/" ? "" : field);
    for (std::size_t at = 0; (at = path.find('\\', at)) != std::string::npos; ++at) {
        const long code = std::strtol(path.substr(at + 1, 3).c_str(), nullptr, 8);
        path.replace(at, 4, 1, static_cast<char>(code));
    }
    return path;
}

/// The process's group in the hierarchy of that controller. Version 2's has no name.
std::optional<std::string> own_group(std::string_view groups, std::string_view controller) {
    for (const std::string_view line : split(groups, '\n')) {
        const Fields fields = split(line, ':');
        if (fields.size() >= 3 && lists(fields[1], controller))
            return std::string(line.substr(fields[0].size() + fields[1].size() + 2));
    }
    return {};
}

unsigned cpus_of_group(const std::string& folder, bool is_version_2) {
    // A time and its period. The time is "max" or -1 where there is no limit.
    const std::string limit = is_version_2 ? text_of(folder + "/cpu.max")
                                           : text_of(folder + "/cpu.cfs_quota_us") +
                                                 text_of(folder + "/cpu.cfs_period_us");
    char* rest = nullptr;
    const long long time = std::strtoll(limit.c_str(), &rest, 10);
    const long long period = std::strtoll(rest, nullptr, 10);
    return time > 0 && period > 0 ? std::min<long long>((time - 1) / period + 1, UINT_MAX)
                                  : UINT_MAX;
}

}  // namespace

unsigned cpu_quota(const std::string& root) {
    const std::string groups = text_of(root + "/proc/self/cgroup");
    const std::string mounts = text_of(root + "/proc/self/mountinfo");
    unsigned cpus = UINT_MAX;
    for (const std::string_view mount : split(mounts, '\n')) {
        // Field 3 is the group that is mounted, and 4 is where. The last are type, source, options.
        const Fields fields = split(mount, ' ');
        if (fields.size() < 10) continue;
        const bool is_version_2 = fields.end()[-3] == "cgroup2";
        if (!is_version_2 && !(fields.end()[-3] == "cgroup" && lists(fields.back(), "cpu")))
            continue;
        const std::optional<std::string> own = own_group(groups, is_version_2 ? "" : "cpu");
        const std::string mounted = unescaped(fields[3]);
        if (!own || !(*own + "/").starts_with(mounted + "/")) continue;
        // Every group above the process's own limits it too.
        const std::string top = root + unescaped(fields[4]);
        for (std::string folder = top + own->substr(mounted.size());;
             folder.resize(folder.rfind('/'))) {
            cpus = std::min(cpus, cpus_of_group(folder, is_version_2));
            if (folder.size() <= top.size()) break;
        }
    }
    return cpus;
}

}  // namespace gts_bbox::system
