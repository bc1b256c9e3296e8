// The index API from C++: signed distances and a ray, on a tetrahedron.
// c++ -std=c++17 index.cpp $(pkg-config --cflags --libs gts-bbox)
#include <gts-bbox/index.hpp>
#include <iostream>

struct Vertex {
    float x, y, z;
};

int main() try {
    const std::vector<Vertex> vertices{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const std::vector<int> faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const auto index = gts_bb::Index::from_triangles(vertices, faces);

    const std::vector<gts_bb::Point> points{{0.25, 0.25, -2}, {0.25, 0.25, 0.125}};
    const auto all = index.signed_distance(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto hit = index.raycast(points[i], {0, 0, 1});
        std::cout << "distance " << all.distance[i] << ", hits face " << hit.id
                  << " at t = " << hit.t << "\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
