#pragma once

#include <string>

namespace gts_bbox::system {

/// The CPUs' worth of time that Linux's control groups allow this process, rounded up; or UINT_MAX.
/// `root` is where /proc and /sys are.
unsigned cpu_quota(const std::string& root = "");

}  // namespace gts_bbox::system
