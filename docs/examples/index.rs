//! The index API from Rust, without crates: which points are inside a tetrahedron.
//! rustc --edition 2021 index.rs -L "$(pkg-config --variable=libdir gts-bbox)"
use std::ffi::{c_void, CStr};
use std::os::raw::{c_char, c_int};
use std::ptr::{null, null_mut};

const GTS_BB_DOUBLE: i32 = 1;
const GTS_BB_UINT32: i32 = 4;

#[repr(C)]
struct Array {
    data: *const c_void,
    count: usize,
    stride: usize,
    kind: i32,
}

#[link(name = "gts-bbox")]
extern "C" {
    fn gts_bb_last_error() -> *const c_char;
    fn gts_bb_index_new_triangles(
        vertices: &Array,
        triangles: &Array,
        options: *const c_void,
        index: &mut *mut c_void,
    ) -> c_int;
    fn gts_bb_index_contains(
        index: *const c_void,
        points: &Array,
        options: *const c_void,
        inside: *mut bool,
    ) -> c_int;
    fn gts_bb_index_free(index: *mut c_void);
}

fn array<T>(rows: &[[T; 3]], kind: i32) -> Array {
    Array { data: rows.as_ptr().cast(), count: rows.len(), stride: 0, kind }
}

fn check(status: c_int) -> Result<(), String> {
    match status {
        0 => Ok(()),
        _ => Err(unsafe { CStr::from_ptr(gts_bb_last_error()) }.to_string_lossy().into()),
    }
}

struct Index(*mut c_void);

impl Index {
    fn new(vertices: &[[f64; 3]], faces: &[[u32; 3]]) -> Result<Self, String> {
        let (vertices, faces) = (array(vertices, GTS_BB_DOUBLE), array(faces, GTS_BB_UINT32));
        let mut index = Index(null_mut());
        check(unsafe { gts_bb_index_new_triangles(&vertices, &faces, null(), &mut index.0) })?;
        Ok(index)
    }

    fn contains(&self, points: &[[f64; 3]]) -> Result<Vec<bool>, String> {
        let mut inside = vec![false; points.len()];
        let points = array(points, GTS_BB_DOUBLE);
        check(unsafe { gts_bb_index_contains(self.0, &points, null(), inside.as_mut_ptr()) })?;
        Ok(inside)
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        unsafe { gts_bb_index_free(self.0) }
    }
}

fn main() -> Result<(), String> {
    let vertices = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.]];
    let index = Index::new(&vertices, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
    println!("inside {:?}", index.contains(&[[0.25, 0.25, -2.], [0.25, 0.25, 0.125]])?);
    Ok(())
}
