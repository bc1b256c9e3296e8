// Prints a digest of the index's results, to compare between CPUs.
#include <iostream>

#include "unit/index/every_query.hpp"

int main() try {
    using namespace gts_bbox::test;
    const Index other(moved(blob(3), {0.1, 0, 0}));
    for (const Mesh& mesh : {blob(4), blob_with_a_hole(4)}) {
        std::cout << digest_of_every_query(Index(mesh), other, 3000) << "\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
