// Prints a digest of the index's results, to compare between CPUs.
#include <iostream>

#include "bvh/kernels.hpp"
#include "unit/index/every_query.hpp"

int main() try {
    using namespace gts_bbox::test;
    // On standard error, since it is what differs.
    std::cerr << (&gts_bbox::kernels() == &gts_bbox::baseline::table ? "baseline" : "avx2") << "\n";
    const Index other(moved(blob(3), {0.1, 0, 0}));
    Mesh sieve = blob(4);
    std::erase_if(sieve.faces, [turn = 0](const Face&) mutable { return ++turn % 4 == 0; });
    for (const Mesh& mesh : {blob(4), blob_with_a_hole(4), sieve}) {
        std::cout << digest_of_every_query(Index(mesh), other, 3000) << "\n";
    }
    const Mesh parts = joined(blob(2), reversed(moved(cube(), {}, 0.3)));
    for (const GtsBBRule rule : {GTS_BB_RULE_NONZERO, GTS_BB_RULE_PARITY, GTS_BB_RULE_FILLED}) {
        const Index index(Index::from_triangles(parts.vertices, parts.faces, rule));
        std::cout << digest_of_every_query(index, other, 300) << "\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
