// What Linux and macOS do in their own ways for posix.cpp.
#pragma once

#include <pthread.h>

namespace gts_bbox::system {

/// Lets a thread that is about to start use all of the process's CPUs.
void unbind(pthread_attr_t& attributes);

}  // namespace gts_bbox::system
