#pragma once

#include <algorithm>
#include <cstdint>

#include "geometry/box.hpp"
#include "runtime/parallel.hpp"

namespace gts_bbox {

/// The coordinates of a grid's cells on one axis. Cells are counted by rising coordinate, which is
/// backward in memory if the spacing is negative.
struct GridAxis {
    double origin;
    double spacing;
    double first;
    std::size_t size;

    [[nodiscard]] std::size_t in_memory(std::size_t cell) const {
        return spacing > 0 ? cell : size - 1 - cell;
    }
    double operator[](std::size_t cell) const {
        return origin +
               (first + static_cast<double>(static_cast<std::int64_t>(in_memory(cell)))) * spacing;
    }

    struct Range {
        std::size_t begin;
        std::size_t end;
    };

    /// The first cell in the range whose coordinate is not before something, or its end.
    template <class IsBefore>
    [[nodiscard]] std::size_t first_not(Range range, IsBefore is_before) const {
        while (range.begin < range.end) {
            const std::size_t middle = range.begin + (range.end - range.begin) / 2;
            range = is_before((*this)[middle]) ? Range{middle + 1, range.end}
                                               : Range{range.begin, middle};
        }
        return range.begin;
    }

    /// The cells that come within `room` of [low, high].
    [[nodiscard]] Range between(double low, double high, double room = 0) const {
        // A guess spares the search, except where rounding has merged the cells.
        const auto find = [&](double x, auto is_before) {
            const auto guess = static_cast<std::size_t>(
                clamp(std::ceil((x - (*this)[0]) / abs(spacing)), 0.0, static_cast<double>(size)));
            if (guess < size && is_before((*this)[guess]))
                return first_not(
                    {guess + 1,
                     guess + 1 < size && !is_before((*this)[guess + 1]) ? guess + 1 : size},
                    is_before);
            return guess > 0 && !is_before((*this)[guess - 1]) ? first_not({0, guess}, is_before)
                                                               : guess;
        };
        return {find(low - room, [&](double x) { return x + room < low; }),
                find(high + room, [&](double x) { return x - room <= high; })};
    }
};

/// Cells are stored with z running fastest.
struct Grid : std::array<GridAxis, 3> {
    using Cell = std::array<std::size_t, 3>;

    [[nodiscard]] std::size_t cell_count() const { return at(0).size * at(1).size * at(2).size; }
    [[nodiscard]] Point point(const Cell& cell) const {
        return {at(0)[cell[0]], at(1)[cell[1]], at(2)[cell[2]]};
    }
    [[nodiscard]] std::size_t in_memory(const Cell& cell) const {
        return (at(0).in_memory(cell[0]) * at(1).size + at(1).in_memory(cell[1])) * at(2).size +
               at(2).in_memory(cell[2]);
    }

    /// Sets a range of the line at `i` and `j`.
    template <class T>
    void fill(T* cells, std::size_t i, std::size_t j, GridAxis::Range range, T value) const {
        if (range.begin < range.end)
            std::fill_n(cells + in_memory({i, j, at(2).spacing > 0 ? range.begin : range.end - 1}),
                        range.end - range.begin, value);
    }

    /// A loop over lines or tiles, whose progress is reported in cells.
    template <class Body>
    void for_each_part(std::size_t count, std::size_t grain, const Execution& execution,
                       Body body) const {
        const auto report = [&](std::size_t done, std::size_t total) {
            execution.report(done == total ? cell_count() : cell_count() / total * done,
                             cell_count());
        };
        parallel_for(cell_count() == 0 ? 0 : count, grain,
                     execution.progress ? Execution{execution.threads, report} : execution, body);
    }
};

}  // namespace gts_bbox
