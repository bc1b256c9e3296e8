// What every test program shares: floating-point traps, and seeded properties.
//
// GTS_BBOX_TEST_SEED=n    runs each property with that seed alone
// GTS_BBOX_TEST_EFFORT=n  runs n times as many seeds; n may be a fraction
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "support/random.hpp"

namespace gts_bbox::test {

/// Tests run with invalid-operation and division-by-zero traps on. This lifts them for a scope
/// that feeds NaN, or numbers that overflow in libgts, to the classic API.
class WithoutTraps {
public:
    explicit WithoutTraps(bool is_needed = true);
    WithoutTraps(const WithoutTraps&) = delete;
    WithoutTraps& operator=(const WithoutTraps&) = delete;
    ~WithoutTraps();

private:
    int enabled_;
};

/// Runs a property for `seeds` seeds, and stops at the first that fails.
void for_each_seed(std::size_t seeds, const std::function<void(Random&)>& property);

/// The call must throw, with a message that has all these words.
void expect_refusal(const std::function<void()>& call,
                    std::initializer_list<std::string_view> words);

/// Adds to the number of compared answers, which the program prints as it ends.
void count_cases(std::size_t count);

}  // namespace gts_bbox::test
