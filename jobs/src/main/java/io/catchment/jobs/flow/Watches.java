package io.catchment.jobs.flow;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;

/** The {@link Watch} of each job that runs in this process. */
public final class Watches {
  private static final Map<JobID, Watch> BY_JOB = new ConcurrentHashMap<>();

  private Watches() {}

  public static void add(JobID job, Watch watch) {
    BY_JOB.put(job, watch);
  }

  public static void remove(JobID job) {
    BY_JOB.remove(job);
  }

  static Watch of(JobID job) {
    return BY_JOB.getOrDefault(job, new Watch() {});
  }
}
