package dev.culebra.spark;

import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import java.util.List;
import java.util.Map;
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

  private record Kept(DeviceStream owner, Object value) {}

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
   */
  @SuppressWarnings("unchecked") // one dataset has one type
  public static <V> V keep(String dataset, int partition, Function<DeviceStream, V> load) {
    var key = new Key(dataset, partition, device(task()));
    return (V) KEPT.computeIfAbsent(key, _ -> loadOnNewStream(key.device(), load)).value();
  }

  /** Frees the partitions of a dataset that this executor keeps. It waits for their queued work. */
  public static void release(String dataset) {
    for (Key key : List.copyOf(KEPT.keySet())) {
      Kept kept = key.dataset().equals(dataset) ? KEPT.remove(key) : null;
      if (kept != null) {
        kept.owner().close();
      }
    }
  }

  private static Kept loadOnNewStream(Device device, Function<DeviceStream, ?> load) {
    DeviceStream owner = device.newStream();
    try {
      return new Kept(owner, load.apply(owner));
    } catch (Throwable failure) {
      owner.close();
      throw failure;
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
