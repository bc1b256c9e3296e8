#include "support/shapes.hpp"

#include <algorithm>

namespace gts_bbox::test {
namespace {

/// A square of the plane in which `axis` is constant, that faces along it if `is_forward`.
void add_square(Mesh& mesh, const Point& corner, std::size_t axis, double size, bool is_forward) {
    Point u{};
    Point v{};
    u[(axis + 1) % 3] = v[(axis + 2) % 3] = size;
    if (!is_forward) std::swap(u, v);
    mesh.add({corner, corner + u, corner + u + v});
    mesh.add({corner, corner + u + v, corner + v});
}

}  // namespace

Mesh box(const Point& low, const Point& high) {
    Mesh mesh = cube();
    for (Point& p : mesh.vertices) {
        for (std::size_t k = 0; k < 3; ++k) p[k] = p[k] == 0 ? low[k] : high[k];
    }
    return mesh;
}

Mesh tetrahedron(const std::array<Point, 4>& corners) {
    const auto& [a, b, c, d] = corners;
    const Mesh mesh{{a, b, c, d}, {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
    return dot(cross(b - a, c - a), d - a) > 0 ? mesh : reversed(mesh);
}

Mesh tube(std::uint32_t sides, double length) {
    Mesh mesh = pipe(sides, length);
    mesh.faces.resize(std::size_t{2} * sides);
    return mesh;
}

Mesh duct(std::uint32_t sides, double inner_radius, double outer_radius, double length) {
    Mesh mesh;
    for (std::uint32_t side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        const Point way{std::cos(angle), std::sin(angle), 0};
        const Point up{0, 0, length};
        mesh.vertices.insert(mesh.vertices.end(),
                             {inner_radius * way, outer_radius * way, outer_radius * way + up,
                              inner_radius * way + up});
        const std::uint32_t own = 4 * side;
        const std::uint32_t next = 4 * ((side + 1) % sides);
        for (std::uint32_t i = 0; i < 4; ++i) {
            const std::uint32_t j = (i + 1) % 4;
            mesh.faces.insert(mesh.faces.end(),
                              {{own + i, next + i, next + j}, {own + i, next + j, own + j}});
        }
    }
    return mesh;
}

Mesh patchwork_cube(const std::array<std::uint32_t, 6>& cells, int reversed_side) {
    Mesh mesh;
    for (int side = 0; side < 6; ++side) {
        const double size = 1.0 / cells[side];
        const std::size_t axis = side / 2;
        for (std::uint32_t i = 0; i < cells[side]; ++i) {
            for (std::uint32_t j = 0; j < cells[side]; ++j) {
                Point corner;
                corner[axis] = side % 2;
                corner[(axis + 1) % 3] = i * size;
                corner[(axis + 2) % 3] = j * size;
                add_square(mesh, corner, axis, size, (side % 2 == 1) != (side == reversed_side));
            }
        }
    }
    return mesh;
}

Mesh bare_faces(int size, const std::function<bool(const Point&)>& is_full) {
    const auto holds = [&](const Point& p) {
        return std::ranges::min(p) > 0 && std::ranges::max(p) < size && is_full(p);
    };
    Mesh mesh;
    for (const Point& centre : cell_centres(0, size + 1)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Point before = centre;
            before[axis] -= 1;
            if (holds(before) != holds(centre))
                add_square(mesh, centre - Point{0.5, 0.5, 0.5}, axis, 1, holds(before));
        }
    }
    return mesh;
}

std::vector<Point> cell_centres(int low, int high) {
    std::vector<Point> centres;
    for (int x = low; x < high; ++x) {
        for (int y = low; y < high; ++y) {
            for (int z = low; z < high; ++z) centres.push_back({x + 0.5, y + 0.5, z + 0.5});
        }
    }
    return centres;
}

Mesh joined(std::initializer_list<Mesh> parts) {
    Mesh all;
    for (const Mesh& part : parts) all = joined(std::move(all), part);
    return all;
}

Mesh without(Mesh mesh, const std::function<bool(const Triangle&)>& is_dropped) {
    std::erase_if(mesh.faces, [&](const Face& face) {
        return is_dropped({mesh.vertices[face[0]], mesh.vertices[face[1]], mesh.vertices[face[2]]});
    });
    return mesh;
}

Mesh shuffled(Mesh mesh, Random& random) {
    for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
        Face& face = mesh.faces[i];
        std::rotate(face.begin(), face.begin() + random.below(3), face.end());
        std::swap(face, mesh.faces[random.below(i + 1)]);
    }
    return mesh;
}

Mesh in_floats(Mesh mesh) {
    for (Point& p : mesh.vertices) {
        for (double& x : p) {
            const volatile auto rounded = static_cast<float>(x);  // GCC 12 would skip the rounding
            x = rounded;
        }
    }
    return mesh;
}

Mesh recut(Mesh mesh) {
    for (std::size_t i = 0; i + 1 < mesh.faces.size(); i += 2) {
        const Triangle s = mesh.triangle(i);
        const Triangle t = mesh.triangle(i + 1);
        const Face f = mesh.faces[i];
        const Face g = mesh.faces[i + 1];
        for (std::size_t j = 0; j < 9; ++j) {
            const std::size_t a = j / 3;
            const std::size_t b = j % 3;
            const auto next = [](std::size_t k, std::size_t by) { return (k + by) % 3; };
            const bool is_parallelogram = s[a] == t[next(b, 1)] && s[next(a, 1)] == t[b] &&
                                          s[a] + t[b] == s[next(a, 2)] + t[next(b, 2)];
            if (!is_parallelogram) continue;
            mesh.faces[i] = {f[next(a, 2)], f[a], g[next(b, 2)]};
            mesh.faces[i + 1] = {g[next(b, 2)], g[b], f[next(a, 2)]};
        }
    }
    return mesh;
}

Mesh with_t_junctions(const Mesh& mesh, Random& random) {
    Mesh cut;
    for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
        Triangle t = mesh.triangle(i);
        std::rotate(t.begin(), t.begin() + random.below(3), t.end());
        while (random.one_in(3)) {
            const Point middle = 0.5 * (t[0] + t[1]);
            cut.add({t[0], middle, t[2]});
            t[0] = middle;
        }
        cut.add(t);
    }
    return cut;
}

Pose turn_about(std::size_t axis, double angle) {
    Pose pose = Pose::identity();
    const std::size_t u = (axis + 1) % 3;
    const std::size_t v = (axis + 2) % 3;
    pose.rows[u][u] = pose.rows[v][v] = std::cos(angle);
    pose.rows[v][u] = std::sin(angle);
    pose.rows[u][v] = -std::sin(angle);
    return pose;
}

}  // namespace gts_bbox::test
