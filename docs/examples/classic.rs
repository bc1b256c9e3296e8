//! The classic API from Rust, without libgts: compares two surfaces, and draws a tree.
//!
//! bindgen /usr/local/include/gts-bbox.h -o bindings.rs --no-layout-tests \
//!     --allowlist-function 'gts_.*|fopen|fclose' --allowlist-type 'GtsBB.*' \
//!     -- -DGTS_BBOX_STANDALONE $(pkg-config --cflags gts-bbox)
//! rustc --edition 2021 classic.rs -l gts-bbox -L "$(pkg-config --variable=libdir gts-bbox)"
use std::ffi::CStr;
use std::ptr::null_mut;

#[allow(warnings)]
mod gts {
    include!("bindings.rs");
}
use gts::*;

fn array<T>(rows: &[[T; 3]], kind: GtsBBType) -> GtsBBArray {
    GtsBBArray { data: rows.as_ptr().cast(), count: rows.len() as _, stride: 0, type_: kind as _ }
}

/// The unit square at that height.
unsafe fn square(z: f64) -> *mut GtsSurface {
    let vertices = [[0., 0., z], [1., 0., z], [1., 1., z], [0., 1., z]];
    let faces: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];
    let mut surface = null_mut();
    let status = gts_bb_surface_new(
        &array(&vertices, GtsBBType_GTS_BB_DOUBLE),
        &array(&faces, GtsBBType_GTS_BB_UINT32),
        &mut surface,
    );
    assert!(status == GtsBBStatus_GTS_BB_OK, "{:?}", CStr::from_ptr(gts_bb_last_error()));
    surface
}

fn main() {
    unsafe {
        let (floor, ceiling) = (square(0.), square(2.));
        let tree = gts_bb_tree_surface(floor);
        let mut range: GtsRange = std::mem::zeroed();
        let distance = Some(gts_bb_point_triangle_distance as _);
        gts_bb_tree_surface_distance(tree, ceiling, distance, 0.01, &mut range);
        println!("mean distance {:.3}", range.mean);

        let file = fopen(b"tree.oogl\0".as_ptr().cast(), b"w\0".as_ptr().cast());
        assert!(!file.is_null() && gts_bb_tree_write_oogl(tree, 1, 2, file, null_mut()) != 0);
        fclose(file);

        gts_bb_tree_destroy(tree, 1);
        gts_bb_surface_free(floor);
        gts_bb_surface_free(ceiling);
    }
}
