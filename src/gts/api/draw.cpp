// Boxes and trees in Geomview's OOGL format.
#include <cerrno>
#include <charconv>
#include <string>

#include "gts/compat/coordinates.hpp"
#include "runtime/small_vector.hpp"

using namespace gts_bbox;

namespace {

/// As "%g" prints it in the C locale.
constexpr int libgts_digits = 6;

/// The eight corners, a line each: around the bottom, then around the top. Without `digits`, each
/// number has as many as it takes to read it back.
template <class... Precision>
std::string corner_lines(const Box3& box, Precision... digits) {
    const auto text = [&](double value) {
        std::array<char, 32> buffer{};
        return std::string(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value,
                                                        std::chars_format::general, digits...)
                                              .ptr);
    };
    const std::array x{text(box.low[0]), text(box.high[0])};
    const std::array y{text(box.low[1]), text(box.high[1])};
    const std::array z{text(box.low[2]), text(box.high[2])};
    std::string lines;
    for (std::size_t i = 0; i < 8; ++i) {
        lines.append(x[(i ^ i / 2) % 2]).append(" ").append(y[i / 2 % 2]).append(" ");
        lines.append(z[i / 4]).append("\n");
    }
    return lines;
}

constexpr const char* side_lines =
    "4 3 2 1 0\n4 4 5 6 7\n4 2 3 7 6\n4 0 1 5 4\n4 0 4 7 3\n4 1 2 6 5\n";

void draw_box(const Box3& box, FILE* file) {
    std::fprintf(file, "OFF 8 6 12\n%s%s", corner_lines(box, libgts_digits).c_str(), side_lines);
}

/// Calls `visit(box, depth)` on the nodes down to `max_depth`, parents first, while it returns
/// true.
template <class Visit>
bool walk_levels(const GNode* tree, guint tree_depth, guint max_depth, Visit visit) {
    struct Entry {
        const GNode* node;
        guint depth;
    };
    SmallVector<Entry, 64> pending;
    pending.push_back_if(tree_depth <= max_depth, {tree, tree_depth});
    while (!pending.empty()) {
        const auto [node, depth] = pending.pop_back();
        if (!visit(box_at(node), depth)) return false;
        pending.push_back_if(node != tree && node->next != nullptr, {node->next, depth});
        pending.push_back_if(depth < max_depth && node->children != nullptr,
                             {node->children, depth + 1});
    }
    return true;
}

/// Neighbouring depths get colours that are far apart.
const char* colour_of(guint depth) {
    constexpr std::array colours{"0.9 0.1 0.1", "0.1 0.4 0.9", "1.0 0.6 0.0", "0.1 0.7 0.2",
                                 "0.7 0.2 0.8", "0.0 0.7 0.7", "0.6 0.4 0.1"};
    return colours[(depth - 1) % colours.size()];
}

bool write_wireframe(const Box3& box, guint depth, FILE* file) {
    const char* colour = colour_of(depth);
    std::string sides;
    for (const char* c = side_lines; *c != '\0'; ++c) {
        if (*c == '\n') sides.append(" ").append(colour).append(" 1.0");
        sides += *c;
    }
    return std::fprintf(
               file, "{ appearance { -face +edge material { edgecolor %s } }\nOFF 8 6 12\n%s%s}\n",
               colour, corner_lines(box).c_str(), sides.c_str()) >= 0;
}

}  // namespace

void gts_bbox_draw(GtsBBox* bb, FILE* fptr) {
    g_return_if_fail(bb != NULL);
    g_return_if_fail(fptr != NULL);
    draw_box(box_of(bb), fptr);
}

void gts_bb_tree_draw(GNode* tree, guint depth, FILE* fptr) {
    g_return_if_fail(tree != NULL);
    g_return_if_fail(fptr != NULL);
    const bool is_root = tree->parent == nullptr;
    if (is_root) std::fputs("{ LIST", fptr);
    walk_levels(tree, g_node_depth(tree), depth, [&](const Box3& box, guint box_depth) {
        if (box_depth == depth) draw_box(box, fptr);
        return true;
    });
    if (is_root) std::fputs("}\n", fptr);
}

gboolean gts_bb_tree_write_oogl(GNode* tree, guint min_depth, guint max_depth, FILE* fptr,
                                GError** error) {
    g_return_val_if_fail(tree != NULL, FALSE);
    g_return_val_if_fail(min_depth <= max_depth, FALSE);
    g_return_val_if_fail(fptr != NULL, FALSE);
    const auto write_box = [&](const Box3& box, guint depth) {
        return depth < min_depth || write_wireframe(box, depth, fptr);
    };
    if (std::fputs("{ LIST\n", fptr) >= 0 && walk_levels(tree, 1, max_depth, write_box) &&
        std::fputs("}\n", fptr) >= 0 && std::fflush(fptr) == 0) {
        return TRUE;
    }
    const int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause),
                "Cannot write the tree as OOGL: %s", g_strerror(cause));
    return FALSE;
}
