#include "solid/field/rims.hpp"

#include <numbers>

#include "bvh/build/arrange.hpp"
#include "runtime/work.hpp"
#include "solid/tolerances.hpp"

namespace gts_bbox {
namespace {

constexpr double full_angle = 4 * std::numbers::pi;

void set_lane(EdgeLanes& lanes, std::size_t lane, const Segment& edge, double weight) {
    for (std::size_t k = 0; k < 3; ++k) {
        lanes.from[k][lane] = edge[0][k];
        lanes.to[k][lane] = edge[1][k];
    }
    lanes.weight[lane] = weight;
}

class RimBuilder {
public:
    RimBuilder(Rims& rims, double scale) : rims_(rims), scale_(scale) {}

    /// It reorders the loops.
    Stretch add(std::span<const Loop*> loops) {
        if (loops.size() == 1) return add(*loops[0], 0, loops[0]->size());
        Box3 starts = Box3::empty();
        for (const Loop* loop : loops) starts.widen(loop->front());
        const std::size_t axis = largest_axis(starts.high - starts.low);
        const std::size_t half = loops.size() / 2;
        std::ranges::nth_element(
            loops, loops.begin() + static_cast<std::ptrdiff_t>(half), {},
            [&](const Loop* loop) { return std::pair(loop->front()[axis], loop); });
        return add_halves([&] { return add(loops.first(half)); },
                          [&] { return add(loops.subspan(half)); }, true);
    }

private:
    [[nodiscard]] double area_of(const Point& a, const Point& b, const Point& c) const {
        return 0.5 * norm(cross(scale_ * (b - a), scale_ * (c - a)));
    }

    Stretch add(const Loop& loop, std::size_t begin, std::size_t end) {
        spend(1);
        if (end - begin > packet_width) {
            const std::size_t middle = halfway(begin, end);
            return add_halves([&] { return add(loop, begin, middle); },
                              [&] { return add(loop, middle, end); }, false);
        }
        const auto first = static_cast<std::uint32_t>(rims_.lanes.size());
        Stretch leaf{{loop[begin], loop[begin]},
                     {loop[begin], loop[end % loop.size()]},
                     0,
                     0,
                     scale_,
                     first,
                     first + 1,
                     0,
                     begin == 0 ? 1U : 0U};
        EdgeLanes& lanes = rims_.lanes.push_back({});
        for (std::size_t lane = 0; lane < packet_width; ++lane) {
            const std::size_t i = std::min(begin + lane, end - 1);
            const Segment edge{loop[i], loop[(i + 1) % loop.size()]};
            set_lane(lanes, lane, edge, begin + lane < end ? 1 : 0);
            if (begin + lane >= end) continue;
            leaf.box.widen(edge[1]);
            leaf.lid_area += area_of(loop[begin], edge[0], edge[1]);
            leaf.length += norm(scale_ * (edge[1] - edge[0]));
        }
        leaf.lid_area += measured::least_lid * square(leaf.length) + 1 / derived::zoomed_range;
        return rims_.stretches.push_back(leaf);
    }

    Stretch add_halves(FunctionRef<Stretch()> add_first, FunctionRef<Stretch()> add_second,
                       bool are_whole_loops) {
        const std::size_t place = rims_.stretches.size();
        rims_.stretches.push_back({});
        Stretch whole = add_first();
        whole.second_half = rims_.stretches.size();
        const Stretch second = add_second();
        whole.box.widen(second.box);
        whole.lid_area += second.lid_area;
        whole.length += second.length;
        whole.end_lanes = second.end_lanes;
        whole.loop_count += second.loop_count;
        if (!are_whole_loops) {
            whole.lid_area += area_of(whole.chord[0], whole.chord[1], second.chord[1]);
            whole.chord[1] = second.chord[1];
        }
        return rims_.stretches[place] = whole;
    }

    Rims& rims_;
    double scale_;
};

}  // namespace

std::vector<Loop> loops_of(std::vector<Segment> edges) {
    sort_in_steps(edges);
    // By the first edge from a point: how many from there are taken.
    std::vector<std::uint32_t> taken(edges.size());
    const auto take_from = [&](const Point& p) -> const Segment* {
        spend(1);
        const std::size_t first =
            std::ranges::lower_bound(edges, p, {},
                                     [](const Segment& edge) -> const Point& { return edge[0]; }) -
            edges.begin();
        const std::size_t next = first + taken[first];
        if (next == edges.size() || edges[next][0] != p) return nullptr;
        ++taken[first];
        return &edges[next];
    };
    std::vector<Loop> loops;
    for (const Segment& start : edges) {
        const Segment* edge = take_from(start[0]);
        if (edge == nullptr) continue;
        Loop& loop = loops.emplace_back(1, start[0]);
        for (; (*edge)[1] != start[0]; edge = take_from((*edge)[1])) loop.push_back((*edge)[1]);
    }
    return loops;
}

Rims::Rim Rims::add(std::span<const Loop> loops) {
    Box3 box = Box3::empty();
    std::vector<const Loop*> order;
    for (const Loop& loop : loops) {
        for (const Point& p : loop) box.widen(p);
        order.push_back(&loop);
    }
    const auto rim = static_cast<Rim>(stretches.size());
    RimBuilder(*this, Frame::around(box).scale).add(order);
    return rim;
}

double Rims::share(Rim rim, const AxisRay& ray) const {
    const Stretch& whole = stretches[rim];
    return kernels().boundary_angle(
               {&lanes[whole.first_lanes], whole.end_lanes - whole.first_lanes}, ray, whole.scale) /
           full_angle;
}

double Rims::share(Rim rim, const Point& p, const Pose& shape) const {
    const Stretch& whole = stretches[rim];
    std::array<EdgeLanes, 16> moved;
    const auto move = [&](double(&xyz)[3][packet_width]) {
        for (std::size_t lane = 0; lane < packet_width; ++lane) {
            const Point arm = shape.turn(Point{xyz[0][lane], xyz[1][lane], xyz[2][lane]} - p);
            for (std::size_t k = 0; k < 3; ++k) xyz[k][lane] = arm[k];
        }
    };
    double angle = 0;
    for (std::size_t first = whole.first_lanes; first < whole.end_lanes; first += moved.size()) {
        const std::span some(moved.data(), std::min(moved.size(), whole.end_lanes - first));
        std::copy_n(&lanes[first], some.size(), some.begin());
        for (EdgeLanes& edges : some) {
            move(edges.from);
            move(edges.to);
        }
        angle += kernels().boundary_angle(some, {{}, 2}, whole.scale);
    }
    return angle / full_angle;
}

std::optional<Estimate> Rims::estimate(Rim rim, const Box3& origins, double tolerance) const {
    constexpr std::size_t most_steps = 256;
    constexpr std::size_t most_terms = 32 * packet_width;
    const double scale = stretches[rim].scale;
    const double half_length = 0.5 * scale * (origins.high[2] - origins.low[2]);
    const Box3 path{origins.low, {origins.high[0], origins.high[1], no_limit}};
    std::array<EdgeLanes, most_terms / packet_width + 1> terms;
    std::size_t count = 0;
    const auto add_term = [&](const Segment& edge) {
        set_lane(terms[count / packet_width], count % packet_width, edge, 1);
        ++count;
    };
    double error = 0;  // as a solid angle
    std::array<std::uint32_t, most_steps + 2> pending;
    pending[0] = rim;
    std::size_t steps = 0;
    for (std::size_t size = 1; size > 0;) {
        if (++steps > most_steps || count > most_terms) {
            spend(steps / 4);
            return {};
        }
        const std::uint32_t place = pending[--size];
        const Stretch& stretch = stretches[place];
        const double distance2 = max(norm2(min(scale * gap_between(stretch.box, origins),
                                               derived::zoomed_range * Point{1, 1, 1})),
                                     1 / (derived::zoomed_range * square(derived::zoomed_range)));
        double length = stretch.length;
        if (stretch.lid_area <= tolerance * full_angle * distance2 &&
            !overlaps(stretch.box, path)) {
            error += stretch.lid_area / distance2;
            if (stretch.chord[0] == stretch.chord[1]) continue;
            add_term(stretch.chord);
            length = norm(scale * (stretch.chord[1] - stretch.chord[0]));
        } else if (stretch.second_half != 0) {
            pending[size++] = stretch.second_half;
            pending[size++] = place + 1;
            continue;
        } else {
            const EdgeLanes& leaf = lanes[stretch.first_lanes];
            for (std::size_t i = 0; i < packet_width && leaf.weight[i] != 0; ++i)
                add_term({{{leaf.from[0][i], leaf.from[1][i], leaf.from[2][i]},
                           {leaf.to[0][i], leaf.to[1][i], leaf.to[2][i]}}});
        }
        // The share changes along the line as a wire's magnetic field does.
        error += half_length * length / distance2;
    }
    spend(steps / 4);
    if (count == 0) return Estimate{0, error / full_angle};
    for (; count % packet_width != 0; ++count)
        set_lane(terms[count / packet_width], count % packet_width, stretches[rim].chord, 0);
    const double angle = kernels().boundary_angle({terms.data(), count / packet_width},
                                                  {centre_of(origins), 2}, scale);
    return Estimate{angle / full_angle, error / full_angle};
}

}  // namespace gts_bbox
