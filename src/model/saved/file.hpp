// A saved index. docs/saving.md describes the format.
#pragma once

#include "model/model.hpp"
#include "model/saved/stream.hpp"

namespace gts_bbox::saved {

enum class Contents { geometry, with_cache };
void write_model(const Model& model, Contents contents, system::Write write);

/// The model may go on using the memory. Throws `BadFile`.
std::unique_ptr<Model> read_model(system::Mapping memory, const Execution& execution);

}  // namespace gts_bbox::saved
