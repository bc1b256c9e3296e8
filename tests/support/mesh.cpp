#include "support/mesh.hpp"

#include <algorithm>
#include <numbers>
#include <unordered_map>

namespace gts_bbox::test {
namespace {

Triangle nasty_triangle(Random& random, std::size_t kind, const Mesh& so_far) {
    const auto three = [](auto corner) { return Triangle{corner(), corner(), corner()}; };
    const Point base = random.in_cube(1);
    const auto rank = static_cast<double>(so_far.faces.size());
    switch (kind) {
        case 0:  // ties everywhere
            return three([&] { return random.on_lattice(2); });
        case 1: {
            const Point cell = random.on_lattice(5);
            return three([&] { return cell + random.on_lattice(1); });
        }
        case 2:  // in one slanted plane
            return three([&] {
                const Point p = random.on_lattice(4);
                return Point{p[0], p[1], p[0] + 2 * p[1]};
            });
        case 3:  // on one line
            return three([&] { return random.whole(-9, 9) * Point{1, 2, 3}; });
        case 4: {  // slivers
            const Point along = random.in_cube(1);
            const double width = std::ldexp(1.0, -static_cast<int>(random.below(60)));
            return three([&] {
                const double t = random.between(0, 1);
                return base + t * along + random.in_cube(width);
            });
        }
        case 5:  // a fan
            return {Point{}, Point{1, rank / 8, 0}, Point{1, (rank + 1) / 8, 0}};
        case 6:  // nested
            return {Point{-rank, 0, 0}, Point{0, -rank, 0}, Point{0, 0, -rank}};
        case 7:  // duplicates
            if (so_far.faces.empty()) break;
            return so_far.triangle(random.below(so_far.faces.size()));
        case 8:
            return three([&] {
                const auto tiny = [&] {
                    return random.one_of({0.0, -0.0, 5e-324, -1e-310, 1e-40, 1.0});
                };
                return Point{tiny(), tiny(), tiny()};
            });
        case 9:  // sizes over many orders of magnitude
            return three([&, size = std::ldexp(1.0, -static_cast<int>(random.below(80)))] {
                return random.in_cube(size);
            });
        default:
            break;
    }
    return three([&] { return base + random.in_cube(0.2); });
}

/// Parts that floats in one frame cannot all resolve, or that aligned boxes do not separate.
Mesh awkward_assembly(Random& random, std::size_t size) {
    Mesh mesh;
    const std::size_t parts = 1 + random.below(3);
    for (std::size_t i = 0; i < parts; ++i) {
        const auto faces = static_cast<std::uint32_t>(size / parts);
        Mesh part = blob(faces >= 128 ? 2 : 1);
        if (random.one_in(2)) {
            part = pipe(faces / 4 + 3, random.one_of({50.0, 1e5}));
        } else if (random.one_in(2)) {
            part.faces.resize(1 + random.below(2));
            while (2 * part.faces.size() <= faces) part = joined(part, part);
        }
        const double scale = random.one_of({1.0, 1.0, 1e-4, 1e-8, 1e-12});
        const Point offset = random.in_cube(random.one_of({0.0, 1.0, 1e6}));
        mesh = moved(joined(mesh, turned(part, random.bits())), offset, scale);
    }
    if (random.one_in(2)) mesh.add({random.in_cube(1e6), random.in_cube(1e6), random.in_cube(1e6)});
    return mesh;
}

}  // namespace

Box3 Mesh::bounds() const {
    Box3 box = Box3::empty();
    for (const Point& vertex : vertices) box.widen(vertex);
    return box;
}

void Mesh::add(const Triangle& triangle) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(), triangle.begin(), triangle.end());
    faces.push_back({first, first + 1, first + 2});
}

Mesh cube() {
    Mesh mesh;
    for (const double x : {0, 1}) {
        for (const double y : {0, 1}) {
            for (const double z : {0, 1}) mesh.vertices.push_back({x, y, z});
        }
    }
    mesh.faces = {{0, 1, 3}, {0, 3, 2}, {0, 4, 5}, {0, 5, 1}, {2, 3, 7}, {2, 7, 6},
                  {0, 2, 6}, {0, 6, 4}, {1, 5, 7}, {1, 7, 3}, {4, 6, 7}, {4, 7, 5}};
    return mesh;
}

Mesh blob(int levels) {
    Mesh mesh{
        {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
        {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
    for (int i = 0; i < levels; ++i) mesh = subdivided(mesh);
    for (Point& p : mesh.vertices) {
        const auto [x, y, z] = static_cast<std::array<double, 3>>(p = (1 / norm(p)) * p);
        p = (1 + 1.5 * x * y * z + 0.3 * x * (x * x - 3 * y * y)) * p;
    }
    return mesh;
}

Mesh pipe(std::uint32_t sides, double length, bool has_seam) {
    Mesh mesh{{{0, 0, 0}, {0, 0, length}}, {}};
    for (std::uint32_t i = 0; i < sides + (has_seam ? 1 : 0); ++i) {
        const double angle = 2 * std::numbers::pi * i / sides;
        for (const double z : {0.0, length})
            mesh.vertices.push_back({std::cos(angle), std::sin(angle), z});
    }
    const auto foot = [&](std::uint32_t i) { return 2 + 2 * (has_seam ? i : i % sides); };
    for (std::uint32_t i = 0; i < sides; ++i) {
        mesh.faces.push_back({foot(i), foot(i + 1), foot(i + 1) + 1});
        mesh.faces.push_back({foot(i), foot(i + 1) + 1, foot(i) + 1});
    }
    for (std::uint32_t i = 0; i < sides; ++i) {
        mesh.faces.push_back({0, foot(i + 1), foot(i)});
        mesh.faces.push_back({1, foot(i) + 1, foot(i + 1) + 1});
    }
    return mesh;
}

Mesh sheet(std::uint32_t size) {
    Mesh mesh;
    for (std::uint32_t x = 0; x <= size; ++x) {
        for (std::uint32_t y = 0; y <= size; ++y) {
            const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back({1.0 * x, 1.0 * y, 0});
            if (x == size || y == size) continue;
            mesh.faces.push_back({here, here + size + 1, here + size + 2});
            mesh.faces.push_back({here, here + size + 2, here + 1});
        }
    }
    return mesh;
}

Pose any_rotation(std::uint64_t seed) {
    Random random(seed);
    const auto unit = [](const Point& v) { return (1 / norm(v)) * v; };
    const Point x = unit(random.in_cube(1));
    const Point y = unit(cross(x, random.in_cube(1)));
    return {{x, y, cross(x, y)}, {}};
}

Mesh posed(Mesh mesh, const Pose& pose) {
    for (Point& vertex : mesh.vertices) vertex = pose.move(vertex);
    return mesh;
}

Mesh turned(const Mesh& mesh, std::uint64_t seed) {
    return posed(mesh, any_rotation(seed));
}

Mesh subdivided(const Mesh& mesh) {
    Mesh finer{mesh.vertices, {}};
    std::unordered_map<std::uint64_t, std::uint32_t> midpoints;
    const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
        const auto [entry, is_new] = midpoints.try_emplace(
            std::uint64_t{std::min(a, b)} << 32 | std::max(a, b), finer.vertices.size());
        if (is_new) finer.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[b]));
        return entry->second;
    };
    for (const auto& [a, b, c] : mesh.faces) {
        const std::uint32_t ab = midpoint(a, b);
        const std::uint32_t bc = midpoint(b, c);
        const std::uint32_t ca = midpoint(c, a);
        finer.faces.insert(finer.faces.end(),
                           {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    return finer;
}

Mesh moved(Mesh mesh, const Point& offset, double scale) {
    for (Point& vertex : mesh.vertices) vertex = scale * vertex + offset;
    return mesh;
}

Mesh reversed(Mesh mesh) {
    for (Face& face : mesh.faces) std::swap(face[1], face[2]);
    return mesh;
}

Mesh unshared(const Mesh& mesh) {
    Mesh soup;
    for (std::size_t id = 0; id < mesh.faces.size(); ++id) soup.add(mesh.triangle(id));
    return soup;
}

Mesh joined(Mesh mesh, const Mesh& other) {
    const auto shift = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
    for (const auto& [a, b, c] : other.faces)
        mesh.faces.push_back({a + shift, b + shift, c + shift});
    return mesh;
}

Mesh nasty_mesh(Random& random, std::size_t size) {
    constexpr std::size_t kinds = 11;
    Mesh mesh;
    if (size >= 40 && random.one_in(4)) {
        mesh = awkward_assembly(random, size);
    } else if (random.one_in(5)) {
        mesh = random.one_in(2) ? cube() : blob(0);
        while (4 * mesh.faces.size() <= size && !random.one_in(5)) mesh = subdivided(mesh);
    } else {
        const std::size_t usual_kind = random.below(kinds);
        const bool is_mixed = random.one_in(3);
        for (std::size_t left = 1 + random.below(size); left > 0; --left) {
            const std::size_t kind =
                is_mixed && random.one_in(2) ? random.below(kinds) : usual_kind;
            mesh.add(nasty_triangle(random, kind, mesh));
        }
    }
    if (random.one_in(2)) return mesh;
    const double largest = magnitude(mesh.bounds()) > 1e4 ? 1e75 : 1e85;
    const double scale =
        random.one_of({1.0, 0.1, 1e-30, 1e30, 3e38, 1e-45, 1e-160, 1e-320, 1e70, largest});
    const double distance = scale * random.one_of({0.0, 0.0, 1e3, 4e6, 1e11});
    return moved(mesh, random.in_cube(distance), scale);
}

Point nasty_point(Random& random, const Mesh& mesh) {
    const auto [a, b, c] = mesh.triangle(random.below(mesh.faces.size()));
    const Box3 bounds = mesh.bounds();
    const double size = max_norm(bounds.high - bounds.low);
    const auto any_vertex = [&] { return mesh.vertices[random.below(mesh.vertices.size())]; };
    switch (random.below(9)) {
        case 0:
            return a;
        case 1:
            return 0.5 * (a + b);
        case 2:
            return 0.25 * (a + b) + 0.5 * c;
        case 3:
            return {any_vertex()[0], any_vertex()[1], any_vertex()[2]};
        case 4:
            return centroid({a, b, c}) +
                   random.in_cube(std::ldexp(size, -static_cast<int>(random.below(55))));
        case 5:
            return a + random.in_cube(size * random.one_of({2.0, 100.0, 1e9}));
        case 6:
            return a + (b - any_vertex());
        case 7:
            return a + random.in_cube(max_norm(b - a));
        default:
            return random.in(bounds);
    }
}

}  // namespace gts_bbox::test
