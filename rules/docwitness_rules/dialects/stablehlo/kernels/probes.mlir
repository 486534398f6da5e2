// Valid inputs at the edges of each op's domain, on which a specification's formulas must be true.
// An operand without a value counts up from 1. The StableHLO interpreter confirms each in oracles/.

%r = "stablehlo.abs"(%x) : (tensor<2xcomplex<f32>>) -> tensor<2xf32>

%r = "stablehlo.bitcast_convert"(%x) : (tensor<3x2xi16>) -> tensor<3xi32>

%r = "stablehlo.broadcast_in_dim"(%x) {broadcast_dimensions = array<i64: 0, 2>}
  : (tensor<2x1xi32>) -> tensor<2x3x4xi32>

// %low: 2
// %high: [3, 3, 3, 3, 4]
%r = "stablehlo.clamp"(%low, %x, %high) : (tensor<i32>, tensor<5xi32>, tensor<5xi32>) -> tensor<5xi32>

%r = "stablehlo.concatenate"(%x, %y, %z) {dimension = 1 : i64}
  : (tensor<2x1xi32>, tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x6xi32>

%r = "stablehlo.concatenate"(%x) {dimension = 0 : i64} : (tensor<3xi32>) -> tensor<3xi32>

%r = "stablehlo.convolution"(%x, %y) {
  window_strides = array<i64: 2>, padding = dense<[[1, 2]]> : tensor<1x2xi64>,
  lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 3>, window_reversal = array<i1: true>,
  dimension_numbers = #stablehlo.conv<[f, b, 0]x[o, 0, i]->[0, f, b]>,
  feature_group_count = 2 : i64, batch_group_count = 1 : i64
} : (tensor<4x3x5xi32>, tensor<6x2x2xi32>) -> tensor<3x6x3xi32>

%r = "stablehlo.convolution"(%x, %y) {
  window_strides = array<i64: 1, 1>, padding = dense<[[0, -1], [0, 0]]> : tensor<2x2xi64>,
  lhs_dilation = array<i64: 2, 1>, rhs_dilation = array<i64: 1, 1>,
  window_reversal = array<i1: false, false>,
  dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>,
  feature_group_count = 1 : i64, batch_group_count = 2 : i64
} : (tensor<4x3x2x3xi32>, tensor<2x1x3x2xi32>) -> tensor<2x3x2x2xi32>

%r = "stablehlo.dot_general"(%x, %y) {
  dot_dimension_numbers = #stablehlo.dot<
    lhs_batching_dimensions = [1], rhs_batching_dimensions = [2],
    lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>
} : (tensor<4x2x3xi32>, tensor<4x5x2xi32>) -> tensor<2x3x5xi32>

// %i: 1
// %j: 9
%r = "stablehlo.dynamic_slice"(%x, %i, %j) {slice_sizes = array<i64: 2, 3>}
  : (tensor<4x5xi32>, tensor<i64>, tensor<i64>) -> tensor<2x3xi32>

// %i: -2
%r = "stablehlo.dynamic_slice"(%x, %i) {slice_sizes = array<i64: 3>}
  : (tensor<3xi32>, tensor<i64>) -> tensor<3xi32>

// %y: [[-1, -2, -3], [-4, -5, -6]]
// %i: 1
// %j: 9
%r = "stablehlo.dynamic_update_slice"(%x, %y, %i, %j)
  : (tensor<4x5xi32>, tensor<2x3xi32>, tensor<i64>, tensor<i64>) -> tensor<4x5xi32>

// %y: [7, 8, 9]
// %i: -1
%r = "stablehlo.dynamic_update_slice"(%x, %y, %i)
  : (tensor<3xi32>, tensor<3xi32>, tensor<i64>) -> tensor<3xi32>

// %i: [2, 0, 7]
%r = "stablehlo.gather"(%x, %i) {
  dimension_numbers = #stablehlo.gather<
    offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
  slice_sizes = array<i64: 1, 2>
} : (tensor<4x2xi32>, tensor<3xi64>) -> tensor<2x3xi32>

// %i: [[2, 0, 1]]
%r = "stablehlo.gather"(%x, %i) {
  dimension_numbers = #stablehlo.gather<
    offset_dims = [1], operand_batching_dims = [1], start_indices_batching_dims = [1],
    start_index_map = [0], index_vector_dim = 0>,
  slice_sizes = array<i64: 2, 1>
} : (tensor<4x3xi32>, tensor<1x3xi64>) -> tensor<3x2xi32>

%r = "stablehlo.get_dimension_size"(%x) {dimension = 0 : i64} : (tensor<4x3xi32>) -> tensor<i32>

%r = "stablehlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<2x3x2xf32>

// %fill: -1
%r = "stablehlo.pad"(%x, %fill) {
  edge_padding_low = array<i64: -1, 2>, edge_padding_high = array<i64: 1, -2>,
  interior_padding = array<i64: 0, 3>
} : (tensor<3x2xi32>, tensor<i32>) -> tensor<3x5xi32>

// %init: 0
%r = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
}) {dimensions = array<i64: 2, 0>} : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<3xi32>

// %x: [1.0625, 1.1875, -300.0, 0.001]
%r = "stablehlo.reduce_precision"(%x) {exponent_bits = 4 : i32, mantissa_bits = 3 : i32}
  : (tensor<4xf32>) -> tensor<4xf32>

// %init: 0
%r = "stablehlo.reduce_window"(%x, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
}) {
  window_dimensions = array<i64: 3>, window_strides = array<i64: 1>,
  base_dilations = array<i64: 1>, window_dilations = array<i64: 2>,
  padding = dense<[[0, 0]]> : tensor<1x2xi64>
} : (tensor<6xi32>, tensor<i32>) -> tensor<2xi32>

// %init: 0
%r = "stablehlo.reduce_window"(%x, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
}) {
  window_dimensions = array<i64: 2, 4>, window_strides = array<i64: 3, 2>,
  base_dilations = array<i64: 3, 1>, window_dilations = array<i64: 1, 1>,
  padding = dense<[[1, 0], [0, 2]]> : tensor<2x2xi64>
} : (tensor<3x4xi32>, tensor<i32>) -> tensor<3x2xi32>

%r = "stablehlo.reshape"(%x) : (tensor<1x1xi32>) -> tensor<i32>

%r = "stablehlo.reverse"(%x) {dimensions = array<i64: 2, 0>} : (tensor<2x3x4xi32>) -> tensor<2x3x4xi32>

// %i: [2, 9, 2]
%r = "stablehlo.scatter"(%x, %i, %y) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
}) {
  scatter_dimension_numbers = #stablehlo.scatter<
    update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
    index_vector_dim = 1>
} : (tensor<4x2xi32>, tensor<3xi64>, tensor<2x3xi32>) -> tensor<4x2xi32>

// %pred: false
// %y: [7, 8, 9]
%r = "stablehlo.select"(%pred, %x, %y) : (tensor<i1>, tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>

// %x: [3, 1, 4, 1, 5, 2]
// %init: 0
%r = "stablehlo.select_and_scatter"(%x, %y, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %first = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
}, {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
}) {
  window_dimensions = array<i64: 3>, window_strides = array<i64: 2>,
  padding = dense<[[2, 1]]> : tensor<1x2xi64>
} : (tensor<6xi32>, tensor<4xi32>, tensor<i32>) -> tensor<6xi32>

%r = "stablehlo.slice"(%x) {
  start_indices = array<i64: 0, 1>, limit_indices = array<i64: 5, 3>, strides = array<i64: 2, 1>
} : (tensor<5x4xi32>) -> tensor<3x2xi32>

%r = "stablehlo.slice"(%x) {
  start_indices = array<i64: 2>, limit_indices = array<i64: 2>, strides = array<i64: 1>
} : (tensor<3xi32>) -> tensor<0xi32>

// %x: [[3, 1, 2], [1, 1, 0]]
%r:2 = "stablehlo.sort"(%x, %y) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<f32>, %d: tensor<f32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
}) {dimension = -2 : i64, is_stable = true}
  : (tensor<2x3xi32>, tensor<2x3xf32>) -> (tensor<2x3xi32>, tensor<2x3xf32>)

%r = "stablehlo.transpose"(%x) {permutation = array<i64: 1, 2, 0>}
  : (tensor<2x3x4xi32>) -> tensor<3x4x2xi32>

%r = "stablehlo.triangular_solve"(%x, %y) {
  left_side = false, lower = false, unit_diagonal = true, transpose_a = #stablehlo<transpose TRANSPOSE>
} : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>

// %i: 2
%r = "stablehlo.dynamic_slice"(%x, %i) {slice_sizes = array<i64: 0>}
  : (tensor<3xi32>, tensor<i64>) -> tensor<0xi32>

// %i: 1
%r = "stablehlo.dynamic_update_slice"(%x, %y, %i)
  : (tensor<3xi32>, tensor<0xi32>, tensor<i64>) -> tensor<3xi32>

// %i: [[2], [0]]
%r = "stablehlo.gather"(%x, %i) {
  dimension_numbers = #stablehlo.gather<
    offset_dims = [0], operand_batching_dims = [0], start_indices_batching_dims = [0],
    start_index_map = [1], index_vector_dim = 1>,
  slice_sizes = array<i64: 1, 1>
} : (tensor<2x3xi32>, tensor<2x1xi64>) -> tensor<1x2xi32>

%r = "stablehlo.broadcast_in_dim"(%x) {broadcast_dimensions = array<i64: 1, 0>}
  : (tensor<2x3xi32>) -> tensor<3x2xi32>

%r = "stablehlo.reverse"(%x) {dimensions = array<i64: 1>} : (tensor<2x3xi32>) -> tensor<2x3xi32>

%r = "stablehlo.transpose"(%x) {permutation = array<i64: 1, 2, 0>}
  : (tensor<1x2x3xi32>) -> tensor<2x3x1xi32>

%r = "stablehlo.reshape"(%x) : (tensor<2x3xi32>) -> tensor<3x2xi32>
