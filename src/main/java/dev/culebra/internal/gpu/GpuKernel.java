package dev.culebra.internal.gpu;

/**
 * One of the library's own kernels. Make it a constant.
 *
 * @param file its file in the resource folder {@code dev/culebra/kernels}, which is compiled behind
 *     {@code common.cuh}, once for each precision that is used
 * @param name its C name
 */
public record GpuKernel(String file, String name) {}
