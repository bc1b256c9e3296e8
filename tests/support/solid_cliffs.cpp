// Inside tests on meshes that are open, or made of many shells.
#include "support/cliffs.hpp"
#include "support/shapes.hpp"

namespace gts_bbox::test {
namespace {

GtsBBGrid grid_around(const Mesh& mesh) {
    const Box3 bounds = mesh.bounds();
    const Point size = bounds.high - bounds.low;
    return gts_bb::grid(bounds.low - 0.1 * size, 1.2 / 47 * size, {48, 48, 48});
}

/// `ask(index)` is on the clock, and working out the solid is not.
void add(std::vector<Cliff>& all, const std::string& name, double limit, const Mesh& plain,
         const Mesh& awkward, const std::function<void(const Index&)>& ask) {
    all.push_back({name, limit, [=](bool is_awkward) -> Queries {
                       const Shared index = shared(Index(is_awkward ? awkward : plain));
                       ask(*index);
                       return [=] { ask(*index); };
                   }});
}

void add_holes(std::vector<Cliff>& all, const Mesh& scan, std::size_t rows) {
    const auto add_points = [&](const std::string& name, double limit, const Mesh& plain,
                                const Mesh& awkward) {
        add(all, "inside: " + name, limit, plain, awkward,
            [points = points_in(plain.bounds(), rows)](const Index& index) {
                std::ignore = index.contains(points);
            });
    };
    const auto add_grid = [&](const std::string& name, double limit, const Mesh& plain,
                              const Mesh& awkward) {
        add(all, "grid: " + name, limit, plain, awkward,
            [grid = grid_around(plain)](const Index& index) {
                std::ignore = index.contains_grid(grid, index.options);
            });
    };
    const auto add_both = [&](const auto&... arguments) {
        add_points(arguments...);
        add_grid(arguments...);
    };
    add_points("a scan that lacks a triangle", 2, scan,
               {scan.vertices, {scan.faces.begin() + 1, scan.faces.end()}});
    add_points("a scan above a floor 1e4 wide", 5, scan,
               joined(scan, moved(sheet(1), {-5e3, -5e3, -0.5}, 1e4)));

    const Mesh even = patchwork_cube({16, 16, 16, 16, 16, 16});
    const Mesh uneven = patchwork_cube({1, 2, 4, 8, 16, 32});
    add_both("a cube with T-junctions", 3, even, uneven);
    add_both("a cube with T-junctions, turned and in floats", 3, in_floats(turned(even)),
             in_floats(turned(uneven)));

    Random random(1);
    add_both("a scan that lacks one triangle in 160", 5, scan,
             without(scan, [&](const Triangle&) { return random.one_in(160); }));
    const Box3 bounds = scan.bounds();
    const double base = 0.85 * bounds.low[1] + 0.15 * bounds.high[1];
    add_grid("a scan with its base cut off", 20, scan,
             without(scan, [&](const Triangle& t) { return t[0][1] < base; }));
}

/// With `is_signed` it asks a signed distance, which works out the surface too.
void add_first_test(std::vector<Cliff>& all, const char* name, std::size_t count,
                    const std::function<Mesh(double n, bool is_awkward)>& shell, double limit = 3,
                    bool is_signed = false) {
    all.push_back({name, limit, [=](bool is_awkward) -> Queries {
                       Mesh mesh;
                       for (std::size_t n = 0; n < count; ++n)
                           mesh =
                               joined(std::move(mesh), shell(static_cast<double>(n), is_awkward));
                       return [=] {
                           gts_bb::Options options;
                           options.threads = 1;
                           Index index(mesh, options);
                           index.options = options;
                           std::ignore = index.contains({{0.3, 0.2, 0.1}});
                           if (is_signed) std::ignore = index.signed_distance({{0.3, 0.2, 0.1}});
                       };
                   }});
}

}  // namespace

void add_solid_cliffs(std::vector<Cliff>& all, const Mesh& scan, std::size_t rows) {
    add_holes(all, scan, rows);
    add_first_test(
        all, "first inside test: 4,000 cubes in a row, one inward", 4000,
        [](double n, bool is_awkward) {
            return moved(is_awkward && n == 2000 ? reversed(cube()) : cube(), {2 * n, 0, 0});
        });
    add_first_test(all, "first inside test: 3,000 nested boxes, every other inward", 3000,
                   [](double n, bool is_awkward) {
                       const Mesh shell = box(n - 3000, 3000 - n);
                       return is_awkward && std::fmod(n, 2) == 1 ? reversed(shell) : shell;
                   });
    add_first_test(all, "first inside test: 4,000 loose sheets, less than a crack apart", 4000,
                   [](double n, bool is_awkward) {
                       const double size = 1 + n * (is_awkward ? 1e-8 : 1e-3);
                       return Mesh{{{size, 0, 0}, {0, size, 0}, {0, 0, size}}, {{0, 1, 2}}};
                   });
    add_first_test(
        all, "first inside test: 800 turned plates, every other inward", 800,
        [](double n, bool is_awkward) {
            const Mesh plate = turned(box({0, 0, n / 400}, {8, 8, n / 400 + 0.001}));
            return is_awkward && std::fmod(n, 2) == 1 ? reversed(plate) : plate;
        },
        5);
    add_first_test(
        all, "first inside test: a turned pipe of 2,000 sides with a cavity", 2,
        [](double n, bool is_awkward) {
            const Mesh shell =
                n == 0 ? pipe(2000, 10) : reversed(moved(pipe(2000, 10), {0, 0, 0.5}, 0.9));
            return is_awkward ? turned(shell) : shell;
        },
        5);
    add_first_test(
        all, "first signed distance: two scans that overlap", 2,
        [=](double n, bool is_awkward) {
            const double size = size_of(scan.bounds());
            return moved(scan, {n * size * (is_awkward ? 0.3 : 2), 0.01 * n * size, 0});
        },
        3, true);
    add_first_test(
        all, "first signed distance: a pipe of 5,000 sides, not 500", 1,
        [](double, bool is_awkward) { return pipe(is_awkward ? 5000 : 500, 3); }, 20, true);
    add_first_test(
        all, "first signed distance: 1,000 cubes that overlap, not 100", 1000,
        [](double n, bool is_awkward) {
            Random random(static_cast<std::uint64_t>(n));
            const double reach = 0.5 * std::cbrt(is_awkward ? 1000 : 100);
            return is_awkward || n < 100
                       ? moved(turned(cube(), random.bits()), random.in_cube(reach))
                       : Mesh{};
        },
        20, true);
    all.push_back({"grid: a narrow band signed by normals", 5, [=](bool is_awkward) -> Queries {
                       const Shared index = shared(Index(scan));
                       index->options.sign = is_awkward ? GTS_BB_SIGN_NORMAL : GTS_BB_SIGN_SOLID;
                       const auto band = [=, grid = grid_around(scan)] {
                           std::ignore = index->signed_distance_grid(grid, 0.03, index->options);
                       };
                       band();
                       return band;
                   }});
}

}  // namespace gts_bbox::test
