#include "runtime/settings.hpp"

#include <sched.h>
#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string_view>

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

unsigned allowed_cpu_count() {
    std::array<cpu_set_t, 8> mask{};  // the kernel refuses a mask smaller than its own
    if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return 1;
    return static_cast<unsigned>(CPU_COUNT_S(sizeof mask, mask.data()));
}

#ifdef __x86_64__
// Not __builtin_cpu_supports, which would bring a static constructor into the library.
[[gnu::target("xsave")]] bool cpu_has_avx2() {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    constexpr unsigned wanted = bit_AVX2 | bit_BMI | bit_BMI2;
    constexpr unsigned sse_and_avx_state = 6;
    const bool system_saves_registers = __get_cpuid(1, &a, &b, &c, &d) != 0 &&
                                        (c & bit_OSXSAVE) != 0 && (c & bit_FMA) != 0 &&
                                        (_xgetbv(0) & sse_and_avx_state) == sse_and_avx_state;
    return system_saves_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 &&
           (b & wanted) == wanted;
}
#else
bool cpu_has_avx2() {
    return false;
}
#endif

}  // namespace

InstructionSet instruction_set() {
    static const bool use_avx2 = environment("GTS_BBOX_ISA") != "baseline" && cpu_has_avx2();
    return use_avx2 ? InstructionSet::avx2 : InstructionSet::baseline;
}

const char* instruction_set_name() {
    return instruction_set() == InstructionSet::avx2 ? "avx2" : "baseline";
}

unsigned default_thread_count() {
    unsigned cap = leading_number("GTS_BBOX_THREADS");
    if (cap == 0) cap = leading_number("OMP_NUM_THREADS");
    const unsigned cpus = allowed_cpu_count();
    return cap == 0 ? cpus : std::min(cap, cpus);
}

bool freezes_every_tree() {
    static const bool freezes = environment("GTS_BBOX_FREEZE") == "1";
    return freezes;
}

}  // namespace gts_bbox
