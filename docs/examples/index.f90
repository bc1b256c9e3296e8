! The index API from Fortran: signed distances from a tetrahedron.
! gfortran index.f90 $(pkg-config --libs gts-bbox)
program signed_distances
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: gts_bb_double = 1, gts_bb_int32 = 3

  type, bind(c) :: gts_bb_array
    type(c_ptr) :: data
    integer(c_size_t) :: count, stride
    integer(c_int32_t) :: type
  end type

  interface
    integer(c_int) function gts_bb_index_new_triangles(vertices, triangles, options, index) bind(c)
      import
      type(gts_bb_array), intent(in) :: vertices, triangles
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: index
    end function

    integer(c_int) function gts_bb_index_signed_distance(index, points, max_distance, options, &
                                                         distances, ids, closest, weights) bind(c)
      import
      type(c_ptr), value :: index, options, ids, closest, weights
      type(gts_bb_array), intent(in) :: points
      real(c_double), value :: max_distance
      real(c_double), intent(out) :: distances(*)
    end function

    subroutine gts_bb_index_free(index) bind(c)
      import
      type(c_ptr), value :: index
    end subroutine
  end interface

  ! A C row is a Fortran column, and vertices count from 0.
  real(c_double), target :: vertices(3, 4) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 4])
  integer(c_int32_t), target :: faces(3, 4) = reshape([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3], [3, 4])
  real(c_double), target :: points(3, 2) = reshape([0.25, 0.25, -2.0, 0.25, 0.25, 0.125], [3, 2])
  real(c_double) :: distances(2)
  type(c_ptr) :: index

  if (gts_bb_index_new_triangles(gts_bb_array(c_loc(vertices), 4, 0, gts_bb_double), &
                                 gts_bb_array(c_loc(faces), 4, 0, gts_bb_int32), &
                                 c_null_ptr, index) /= 0) error stop "bad mesh"
  if (gts_bb_index_signed_distance(index, gts_bb_array(c_loc(points), 2, 0, gts_bb_double), &
                                   huge(distances), c_null_ptr, distances, &
                                   c_null_ptr, c_null_ptr, c_null_ptr) /= 0) error stop "bad query"
  print "(a, 2f7.3)", "distances", distances
  call gts_bb_index_free(index)
end program
