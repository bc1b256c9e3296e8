#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "runtime/groups.hpp"

namespace gts_bbox {

/// Union-find. Each set is known by its lowest member, and each member has a sign relative to that.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count), signs_(count, 1) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    struct Found {
        std::uint32_t root;
        int sign;
    };

    Found find(std::uint32_t member) {
        int sign = 1;
        while (parents_[member] != member) {
            const std::uint32_t parent = parents_[member];
            signs_[member] = static_cast<std::int8_t>(signs_[member] * signs_[parent]);
            sign *= signs_[member];
            member = parents_[member] = parents_[parent];
        }
        return {member, sign};
    }

    /// Gives `a` that sign relative to `b`, unless they are in one set already. Returns whether it
    /// has that sign now.
    bool unite(std::uint32_t a, std::uint32_t b, int sign = 1) {
        const Found first = find(a);
        const Found second = find(b);
        if (first.root == second.root) return first.sign * second.sign == sign;
        const std::uint32_t higher = std::max(first.root, second.root);
        parents_[higher] = std::min(first.root, second.root);
        signs_[higher] = static_cast<std::int8_t>(first.sign * second.sign * sign);
        return true;
    }

    /// For each member, the number of its set. Sets count from 0, in order of their lowest members.
    std::vector<std::uint32_t> numbered(std::uint32_t& count) {
        std::vector<std::uint32_t> numbers(parents_.size());
        count = 0;
        for (std::uint32_t member = 0; member < numbers.size(); ++member) {
            const std::uint32_t root = find(member).root;
            numbers[member] = root == member ? count++ : numbers[root];
        }
        return numbers;
    }

    /// The members of each set, in rising order.
    Groups<std::uint32_t> groups() {
        std::uint32_t count = 0;
        const std::vector<std::uint32_t> numbers = numbered(count);
        return {count, [&](auto add) {
                    for (std::uint32_t member = 0; member < numbers.size(); ++member)
                        add(numbers[member], member);
                }};
    }

private:
    std::vector<std::uint32_t> parents_;
    std::vector<std::int8_t> signs_;
};

}  // namespace gts_bbox
