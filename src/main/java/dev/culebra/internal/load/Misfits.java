package dev.culebra.internal.load;

import java.util.Set;

/**
 * The functions that a toolkit's older version exports under the name that is bound, but with other
 * parameters, or another layout of a structure. {@code ToolkitAbiTest} holds these lists against
 * the headers.
 */
final class Misfits {
  private static final Set<String> CUDA_12 =
      Set.of(
          "cudaChooseDevice",
          "cudaGetDeviceProperties",
          "cudaGraphAddDependencies",
          "cudaGraphAddNode",
          "cudaGraphGetEdges",
          "cudaGraphNodeGetDependencies",
          "cudaGraphNodeGetDependentNodes",
          "cudaGraphRemoveDependencies",
          "cudaMemAdvise",
          "cudaMemcpy3DBatchAsync",
          "cudaMemcpyBatchAsync",
          "cudaMemPrefetchAsync",
          "cudaSignalExternalSemaphoresAsync",
          "cudaStreamGetCaptureInfo",
          "cudaStreamUpdateCaptureDependencies",
          "cudaWaitExternalSemaphoresAsync");

  private static final Set<String> ROCM_6 =
      Set.of(
          "hipCtxGetApiVersion", "hipDrvGraphAddMemsetNode", "hipDrvGraphExecMemsetNodeSetParams");

  private Misfits() {}

  static Set<String> of(Component component, int major) {
    if (component == Component.CUDART && major == 12) {
      return CUDA_12;
    }
    return component == Component.AMDHIP && major == 6 ? ROCM_6 : Set.of();
  }
}
