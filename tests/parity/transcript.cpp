#include "parity/transcript.hpp"

#include "gts/compat/coordinates.hpp"
#include "unit/geometry/rational.hpp"

#include <bit>
#include <cfenv>

namespace gts_bbox::test {
namespace {

Transcript* current;
GtsBBoxDistFunc spied_function;

std::string figures_that_differ() {
    const char* names = std::getenv("GTS_BBOX_TEST_LAST_BITS");
    return names == nullptr ? "" : names;
}

/// An allowance that is never used would hide a later fault.
class LastBits : public testing::Environment {
public:
    static inline bool have_differed = false;

    void TearDown() override { EXPECT_EQ(have_differed, !figures_that_differ().empty()); }
};
const testing::Environment* const last_bits = testing::AddGlobalTestEnvironment(new LastBits);

bool truly_meet(const Box3& box, const Triangle& corners) {
    const auto is_finite = [](const Point& p) {
        return std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
    };
    if (!box.is_ordered() || !std::ranges::all_of(corners, is_finite) ||
        !overlaps(box, bounds_of(corners))) {
        return false;
    }
    std::vector<RationalPoint> rest = polygon_of(corners);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Point normal{};
        normal[axis] = 1;
        if (box.high[axis] < HUGE_VAL) rest = clipped(rest, exactly(normal), box.high[axis]);
        if (box.low[axis] > -HUGE_VAL) rest = clipped(rest, exactly(-1.0 * normal), -box.low[axis]);
    }
    return !rest.empty();
}

}  // namespace

void Transcript::end_step(const char* name) {
    steps_.push_back({name, std::exchange(words_, {}), std::exchange(rounded_, {}), log_.take()});
}

void Transcript::note(double value) {
    // Which operand's NaN survives an operation is the compiler's choice.
    words_.push_back(std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value));
}

void Transcript::note(const std::string& text) {
    words_.insert(words_.end(), text.begin(), text.end());
}

void Transcript::note(const GtsRange& range) {
    static const std::string names = " " + figures_that_differ() + " ";
    const auto note_figure = [&](const char* name, double value, auto rounded) {
        if (names.find(name) == std::string::npos || !std::isnormal(range.mean) ||
            !std::isfinite(range.sum2 + range.stddev)) {
            return note(value);
        }
        rounded_.push_back(rounded(max(abs(range.min), abs(range.max))));
    };
    note(range.min);
    note(range.max);
    note(range.n);
    note_figure(" sum ", range.sum, [&](double most) {
        return Rounded{range.sum, abs(range.sum / range.mean) * most};
    });
    note_figure(" sum2 ", range.sum2, [&](double) { return Rounded{range.sum2, range.sum2}; });
    note_figure(" mean ", range.mean, [&](double most) { return Rounded{range.mean, most}; });
    note_figure(" stddev ", range.stddev, [&](double most) {
        return Rounded{square(range.stddev), square(most)};
    });
}

void Transcript::note_overlap(GtsBBox* box, GtsTriangle* triangle) {
    note(api.bbox_overlaps_triangle(box, triangle) != FALSE ||
         (&api == &stock() && truly_meet(box_of(box), stored_corners(triangle))));
}

void Transcript::note_overlap(GtsBBox* box, GtsSegment* segment) {
    const auto [start, end] = ends_of(segment);
    note(api.bbox_overlaps_segment(box, segment) != FALSE ||
         (&api == &stock() && truly_meet(box_of(box), {start, end, end})));
}

void Transcript::note_box(const GtsBBox* box) {
    if (box == nullptr) return note("no box");
    note(box->bounded);
    for (const double value : {box->x1, box->y1, box->z1, box->x2, box->y2, box->z2}) note(value);
}

void Transcript::note_and_free(GSList* leaves) {
    for (const GSList* link = leaves; link != nullptr; link = link->next) {
        note_box(static_cast<GtsBBox*>(link->data));
    }
    g_slist_free(leaves);
}

void Transcript::note_tree(GNode* tree) {
    const auto visit = [](GNode* node, gpointer self) -> gboolean {
        auto& transcript = *static_cast<Transcript*>(self);
        GtsBBox box = *box_at(node);
        if (node->children != nullptr) box.bounded = nullptr;  // libgts's dangles
        transcript.note_box(&box);
        transcript.note(box.object.klass->info.name + std::string());
        transcript.note(g_node_n_children(node));
        for (const GNode* child = node->children; child != nullptr; child = child->next) {
            EXPECT_EQ(child->parent, node);
            EXPECT_EQ(child->prev == nullptr ? node->children : child->prev->next, child);
        }
        return FALSE;
    };
    g_node_traverse(tree, G_PRE_ORDER, G_TRAVERSE_ALL, -1, visit, this);
}

GtsBBoxDistFunc Transcript::spying_on(GtsBBoxDistFunc function) {
    spied_function = function;
    return [](GtsPoint* p, gpointer bounded) {
        for (const double value : {p->x, p->y, p->z}) current->note(value);
        current->note(bounded);
        return spied_function(p, bounded);
    };
}

void Transcript::settle(GNode* tree) const {
    static const bool is_frozen_run = std::getenv("GTS_BBOX_TEST_FROZEN") != nullptr;
    if (is_frozen_run && api.bb_tree_freeze != nullptr) api.bb_tree_freeze(tree);
}

void Transcript::unsettle(GNode* tree) const {
    if (api.bb_tree_thaw != nullptr) api.bb_tree_thaw(tree);
}

std::vector<Transcript::Step> Transcript::record(const Library& library, const Script& script) {
    Transcript transcript(library);
    current = &transcript;
    script(transcript);
    transcript.end_step("the end");
    current = nullptr;
    return std::move(transcript.steps_);
}

void expect_parity(const Transcript::Script& script) {
    // Extreme scales overflow in libgts. We may raise an exception only where it does.
    std::vector<Transcript::Step> expected;
    bool libgts_raises = false;
    {
        const WithoutTraps quiet;
        std::feclearexcept(FE_ALL_EXCEPT);
        expected = Transcript::record(stock(), script);
        libgts_raises = std::fetestexcept(FE_INVALID | FE_DIVBYZERO) != 0;
    }
    const WithoutTraps quiet(libgts_raises);
    const auto actual = Transcript::record(ours(), script);
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(actual[i].criticals, expected[i].criticals)
            << "step " << i << ": " << expected[i].name;
        ASSERT_EQ(actual[i].words, expected[i].words) << "step " << i << ": " << expected[i].name;
        ASSERT_EQ(actual[i].rounded.size(), expected[i].rounded.size());
        for (std::size_t j = 0; j < expected[i].rounded.size(); ++j) {
            const auto [value, scale] = expected[i].rounded[j];
            ASSERT_NEAR(actual[i].rounded[j].value, value, 0x1p-44 * scale + 0x1p-1060);
            LastBits::have_differed |= actual[i].rounded[j].value != value;
        }
    }
    count_cases(expected.size() - 1);
}

GNode* tree_over(const Library& api, const std::vector<GtsBBox*>& boxes) {
    GSList* list = nullptr;
    for (std::size_t i = boxes.size(); i-- > 0;) list = g_slist_prepend(list, boxes[i]);
    GNode* tree = api.bb_tree_new(list);
    g_slist_free(list);
    return tree;
}

GtsBBox* new_box(const Library& api, const void* bounded, const Box3& box) {
    // Past the setter, so that any range will do.
    GtsBBox* made = api.bbox_new(api.bbox_class(), nullptr, 0, 0, 0, 0, 0, 0);
    const GtsObject header = made->object;
    *made = stack_box(box);
    made->object = header;
    made->bounded = const_cast<void*>(bounded);
    return made;
}

}  // namespace gts_bbox::test
