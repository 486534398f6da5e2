"""StableHLO's products, convolutions, solvers, transforms and batch normalisation."""

import numpy as np

from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import Kernel, require
from docwitness_rules.ops.kernels.arguments import (
    Integers,
    axes,
    integers,
    other_axes,
    per_axis,
    same_shape,
)
from docwitness_rules.ops.kernels.convolution import convolve
from docwitness_rules.ops.kernels.elementwise import Array, normalize
from docwitness_rules.ops.kernels.tensors import TensorType, bounded


def dot_general(
    lhs: Array,
    rhs: Array,
    *,
    result_type: TensorType,
    lhs_batching_dimensions: Integers = (),
    rhs_batching_dimensions: Integers = (),
    lhs_contracting_dimensions: Integers = (),
    rhs_contracting_dimensions: Integers = (),
) -> Array:
    batches = len(lhs_batching_dimensions)
    require(batches == len(rhs_batching_dimensions), "the batching dimensions differ in number")
    left = axes("lhs dimensions", [*lhs_batching_dimensions, *lhs_contracting_dimensions], lhs.ndim)
    right = axes(
        "rhs dimensions", [*rhs_batching_dimensions, *rhs_contracting_dimensions], rhs.ndim
    )
    paired = [lhs.shape[axis] for axis in left]
    require(paired == [rhs.shape[axis] for axis in right], "paired dimensions differ in size")
    labels = [left[right.index(a)] if a in right else lhs.ndim + a for a in range(rhs.ndim)]
    free = [lhs.ndim + axis for axis in other_axes(rhs.ndim, right)]
    output = left[:batches] + other_axes(lhs.ndim, left) + free
    bounded((lhs.shape + rhs.shape)[label] for label in output)
    lhs, rhs = lhs.astype(result_type.dtype), rhs.astype(result_type.dtype)
    return np.asarray(np.einsum(lhs, list(range(lhs.ndim)), rhs, labels, output))


def convolution(
    lhs: Array,
    rhs: Array,
    padding: Array | None = None,
    *,
    result_type: TensorType,
    input_batch_dimension: int,
    input_feature_dimension: int,
    input_spatial_dimensions: Integers,
    kernel_input_feature_dimension: int,
    kernel_output_feature_dimension: int,
    kernel_spatial_dimensions: Integers,
    output_batch_dimension: int,
    output_feature_dimension: int,
    output_spatial_dimensions: Integers,
    window_strides: Integers | None = None,
    lhs_dilation: Integers | None = None,
    rhs_dilation: Integers | None = None,
    window_reversal: Integers = (),
    feature_group_count: int = 1,
    batch_group_count: int = 1,
) -> Array:
    rank, spatial = lhs.ndim, lhs.ndim - 2
    require(rhs.ndim == rank, "lhs and rhs differ in rank")
    source = [input_batch_dimension, *input_spatial_dimensions, input_feature_dimension]
    kernel = [*kernel_spatial_dimensions, kernel_input_feature_dimension]
    target = [output_batch_dimension, *output_spatial_dimensions, output_feature_dimension]
    lhs = lhs.transpose(_layout("input", source, rank)).astype(result_type.dtype)
    rhs = rhs.transpose(_layout("kernel", [*kernel, kernel_output_feature_dimension], rank))
    rhs = np.flip(rhs, tuple(np.flatnonzero(window_reversal))).astype(lhs.dtype)
    require(min(feature_group_count, batch_group_count) == 1, "one group count must be 1")
    require(lhs.shape[-1] == rhs.shape[-2] * feature_group_count, "the input features differ")
    require(len(lhs) % batch_group_count == 0, "the groups are uneven")
    result = convolve(
        # Groups of the batch become groups of features.
        np.concatenate(np.split(lhs, *bounded([batch_group_count])), -1),
        rhs,
        per_axis("window_strides", window_strides, spatial),
        np.zeros((spatial, 2), int) if padding is None else padding,
        per_axis("rhs_dilation", rhs_dilation, spatial),
        feature_group_count * batch_group_count,
        per_axis("lhs_dilation", lhs_dilation, spatial),
    )
    return result.transpose(np.argsort(_layout("output", target, rank)))


def _layout(name: str, order: list[int], rank: int) -> list[int]:
    require(len(order) == rank, f"the {name} has {rank} dimensions, not {len(order)}")
    return axes(f"the {name}'s batch, spatial and feature dimensions", order, rank)


def cholesky(a: Array, *, lower: bool = False) -> Array:
    require(a.ndim >= 2 and a.shape[-1] == a.shape[-2], "the operand is not square")
    return np.linalg.cholesky(a, upper=not lower)


def triangular_solve(
    a: Array, b: Array, *, left_side: bool, lower: bool, unit_diagonal: bool, transpose_a: str
) -> Array:
    size = b.shape[-2 if left_side else -1]
    require(a.shape == (*b.shape[:-2], size, size), "the shapes of a and b do not fit")
    a = np.tril(a) if lower else np.triu(a)
    if unit_diagonal:
        a[..., range(size), range(size)] = 1
    a = {"NO_TRANSPOSE": a, "TRANSPOSE": a.mT, "ADJOINT": a.mT.conj()}[transpose_a]
    return np.linalg.solve(a, b) if left_side else np.linalg.solve(a.mT, b.mT).mT


def fft(operand: Array, *, fft_type: str, fft_length: Integers) -> Array:
    lengths = integers(fft_length)
    require(1 <= len(lengths) <= min(3, operand.ndim), "fft_length does not fit the operand")
    bounded([*operand.shape[: -len(lengths)], *lengths])
    if fft_type != "IRFFT" and list(operand.shape[-len(lengths) :]) != lengths:
        raise UndecidedError("fft_length differs from the operand's shape")
    transforms: dict[str, Kernel] = {
        "FFT": np.fft.fftn,
        "IFFT": np.fft.ifftn,
        "RFFT": np.fft.rfftn,
        "IRFFT": np.fft.irfftn,
    }
    return np.asarray(transforms[fft_type](operand, lengths, range(-len(lengths), 0)))


def batch_norm_inference(
    operand: Array,
    scale: Array,
    offset: Array,
    mean: Array,
    variance: Array,
    *,
    epsilon: float,
    feature_index: int,
) -> Array:
    features = _features_last(operand, feature_index, scale, offset, mean, variance)
    result = normalize(features, mean, variance, epsilon) * scale + offset
    return np.asarray(np.moveaxis(result, -1, feature_index))


def batch_norm_training(
    operand: Array, scale: Array, offset: Array, *, epsilon: float, feature_index: int
) -> tuple[Array, ...]:
    rows = _features_last(operand, feature_index, scale, offset).reshape(-1, scale.size)
    mean, variance = rows.mean(0), rows.var(0)
    output = batch_norm_inference(
        operand, scale, offset, mean, variance, epsilon=epsilon, feature_index=feature_index
    )
    return output, mean, variance


def batch_norm_grad(
    operand: Array,
    scale: Array,
    mean: Array,
    variance: Array,
    grad_output: Array,
    *,
    epsilon: float,
    feature_index: int,
) -> tuple[Array, ...]:
    same_shape(operand, grad_output)
    features = _features_last(operand, feature_index, scale, mean, variance)
    normalized = normalize(features, mean, variance, epsilon)
    gradient = np.moveaxis(grad_output, feature_index, -1)
    batch = tuple(range(operand.ndim - 1))
    grad_scale, grad_offset = (gradient * normalized).sum(batch), gradient.sum(batch)
    correction = (grad_offset + normalized * grad_scale) * scale.size / operand.size
    grad_operand = (gradient - correction) * scale / np.sqrt(variance + epsilon)
    return np.moveaxis(grad_operand, -1, feature_index), grad_scale, grad_offset


def _features_last(operand: Array, feature_index: int, *vectors: Array) -> Array:
    [axis] = axes("feature_index", [feature_index], operand.ndim)
    fit = all(vector.shape == (operand.shape[axis],) for vector in vectors)
    require(fit, "a vector does not have one entry for each feature")
    return np.moveaxis(operand, axis, -1)


KERNELS: dict[str, Kernel] = {
    "batch_norm_grad": batch_norm_grad,
    "batch_norm_inference": batch_norm_inference,
    "batch_norm_training": batch_norm_training,
    "cholesky": cholesky,
    "convolution": convolution,
    "dot_general": dot_general,
    "dynamic_conv": convolution,
    "fft": fft,
    "triangular_solve": triangular_solve,
}
