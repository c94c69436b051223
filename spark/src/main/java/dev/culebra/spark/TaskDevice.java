package dev.culebra.spark;

import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * The device of the running Spark task.
 *
 * <p>An executor opens each device once, on first use, and its tasks share it until it exits. Call
 * these methods on a task's own thread; what they return may be used on any. The settings are
 * {@value #POOL_LIMIT}, such as {@code 8g}, and {@value #DEVICE}, such as {@code host}, for tasks
 * that Spark assigns no GPU.
 */
public final class TaskDevice {
  /** The setting that bounds an executor's memory on each device. */
  public static final String POOL_LIMIT = "spark.culebra.poolLimit";

  /** The setting that names the device of a task with no {@code gpu} resource. */
  public static final String DEVICE = "spark.culebra.device";

  private static final Map<String, Device> DEVICES = new ConcurrentHashMap<>();
  private static final Map<Long, DeviceStream> TASK_STREAMS = new ConcurrentHashMap<>();
  private static final Map<Key, Kept> KEPT = new ConcurrentHashMap<>();

  private record Key(String dataset, int partition, Device device) {}

  /** A partition's place. It loads under its own lock, since a load may be slow, or keep others. */
  private static final class Kept {
    private @Nullable DeviceStream owner;
    private @Nullable Object value;
    private boolean isReleased;

    /** {@return null if it has been released} */
    synchronized @Nullable Object get(Device device, Function<DeviceStream, ?> load) {
      if (owner == null && !isReleased) {
        DeviceStream stream = device.newStream();
        try {
          value = Objects.requireNonNull(load.apply(stream), "what load returned");
        } catch (Throwable failure) {
          stream.close();
          throw failure;
        }
        owner = stream;
      }
      return isReleased ? null : value;
    }

    synchronized void release() {
      isReleased = true;
      if (owner != null) {
        owner.close();
      }
    }
  }

  private TaskDevice() {}

  /**
   * {@return the task's stream} It is closed, with all that was made on it, when the task ends,
   * however it ends.
   *
   * @throws DeviceUnavailableException if the task has no device, or it cannot be opened
   */
  public static DeviceStream stream() {
    TaskContext task = task();
    long id = task.taskAttemptId();
    DeviceStream stream = TASK_STREAMS.get(id);
    if (stream == null) {
      stream = device(task).newStream();
      TASK_STREAMS.put(id, stream);
      TaskCompletionListener close = _ -> TASK_STREAMS.remove(id).close();
      task.addTaskCompletionListener(close);
    }
    return stream;
  }

  /**
   * {@return a partition that stays on the device between jobs} Where this executor lacks it, as
   * after another executor's death, {@code load} makes it on the stream that it is given. The
   * executor owns that stream and the result until {@link #release}.
   *
   * @param dataset a name for data that never changes, and is always loaded as the same type
   * @param load may keep other partitions. Only tasks that want this one wait for it.
   * @throws IllegalStateException if {@code load} asks for the partition that it is loading
   */
  @SuppressWarnings("unchecked") // one dataset has one type
  public static <V> V keep(String dataset, int partition, Function<DeviceStream, V> load) {
    var key = new Key(dataset, partition, device(task()));
    Object value = null;
    while (value == null) {
      Kept kept = KEPT.computeIfAbsent(key, _ -> new Kept());
      if (Thread.holdsLock(kept)) {
        throw new IllegalStateException(
            "partition " + partition + " of " + dataset + " needs itself to load");
      }
      value = kept.get(key.device(), load);
    }
    return (V) value;
  }

  /** Frees the partitions of a dataset that this executor keeps. It waits for their queued work. */
  public static void release(String dataset) {
    for (Key key : List.copyOf(KEPT.keySet())) {
      Kept kept = key.dataset().equals(dataset) ? KEPT.remove(key) : null;
      if (kept != null) {
        kept.release();
      }
    }
  }

  private static TaskContext task() {
    TaskContext task = TaskContext.get();
    if (task == null) {
      throw new IllegalStateException("TaskDevice works only on the thread of a Spark task");
    }
    return task;
  }

  private static Device device(TaskContext task) {
    SparkConf settings = SparkEnv.get().conf();
    String id = deviceId(task.resourcesJMap().get("gpu"), settings.get(DEVICE, ""));
    return DEVICES.computeIfAbsent(id, _ -> open(id, settings));
  }

  /** The discovery scripts of Spark and of cluster managers give bare numbers, for NVIDIA. */
  static String deviceId(@Nullable ResourceInformation gpus, String configured) {
    if (gpus != null && gpus.addresses().length > 0) {
      String address = gpus.addresses()[0];
      return address.matches("\\d+") ? "cuda:" + address : address;
    }
    if (configured.isEmpty()) {
      throw new DeviceUnavailableException(
          "Spark assigned this task no GPU: set spark.task.resource.gpu.amount, or "
              + DEVICE
              + "=host");
    }
    return configured;
  }

  private static Device open(String id, SparkConf settings) {
    long limit = settings.getSizeAsBytes(POOL_LIMIT, 0);
    Device device = Device.open(id);
    if (limit > 0) {
      device.pool().setLimit(limit);
    }
    return device;
  }
}
