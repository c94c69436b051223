package dev.culebra;

/**
 * What a device is. It is immutable.
 *
 * @param id what {@link Device#open(String)} takes: {@code host}, {@code cuda:0} or {@code hip:0}
 * @param name the product's name
 * @param architecture the compiler's name for it, such as {@code sm_90} or {@code gfx90a}
 * @param memoryBytes all its memory
 * @param processors a GPU's multiprocessors, or the host's cores
 * @param warpSize the threads that run in step; 1 on the host
 * @param maxThreadsPerBlock the largest block of a kernel; 1 on the host
 * @param sharedMemoryBytesPerBlock the shared memory that a block gets without asking; 0 on the
 *     host
 */
public record DeviceProperties(
    String id,
    String name,
    String architecture,
    long memoryBytes,
    int processors,
    int warpSize,
    int maxThreadsPerBlock,
    int sharedMemoryBytesPerBlock) {}
