#include "runtime/settings.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "runtime/system.hpp"

namespace gts_bbox {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// 0 unless the variable starts with a positive number. OpenMP allows a list, such as "4,2".
unsigned leading_number(const char* name) {
    const std::string_view text = environment(name);
    unsigned number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// A local static would take a lock, which a fork could leave taken for good.
template <class Ask>
bool asked_once(Ask ask) {
    static constinit std::atomic<int> answer;
    if (answer == 0) answer = ask() ? 1 : -1;
    return answer > 0;
}

#ifdef __x86_64__
// Not __builtin_cpu_supports, which would bring a static constructor into the library.
[[gnu::target("xsave")]] bool cpu_has_avx2() {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    constexpr unsigned in_leaf_1 = bit_OSXSAVE | bit_AVX | bit_FMA | bit_POPCNT;
    constexpr unsigned in_leaf_7 = bit_AVX2 | bit_BMI | bit_BMI2;
    constexpr unsigned sse_and_avx_state = 6;  // which the system must save
    return __get_cpuid(1, &a, &b, &c, &d) != 0 && (c & in_leaf_1) == in_leaf_1 &&
           (_xgetbv(0) & sse_and_avx_state) == sse_and_avx_state &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & in_leaf_7) == in_leaf_7;
}
#else
bool cpu_has_avx2() {
    return false;
}
#endif

}  // namespace

InstructionSet instruction_set() {
    const bool use_avx2 =
        asked_once([] { return environment("GTS_BBOX_ISA") != "baseline" && cpu_has_avx2(); });
    return use_avx2 ? InstructionSet::avx2 : InstructionSet::baseline;
}

const char* instruction_set_name() {
    return instruction_set() == InstructionSet::avx2 ? "avx2" : "baseline";
}

unsigned default_thread_count() {
    unsigned cap = leading_number("GTS_BBOX_THREADS");
    if (cap == 0) cap = leading_number("OMP_NUM_THREADS");
    const unsigned cpus = system::usable_cpus();
    return cap == 0 ? cpus : std::min(cap, cpus);
}

bool freezes_every_tree() {
    return asked_once([] { return environment("GTS_BBOX_FREEZE") == "1"; });
}

}  // namespace gts_bbox
