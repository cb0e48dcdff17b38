package io.catchment.jobs.runtime.graph;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.reporter.AbstractReporter;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Takes the metrics of a job whose pipeline names this as a reporter's factory. */
public final class Gauges implements MetricReporterFactory {
  private static final Sums REPORTER = new Sums();

  /** Each of the job's own gauges, added up over operators and subtasks. */
  public static Map<String, Long> now() {
    return REPORTER.now();
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return REPORTER;
  }

  private static final class Sums extends AbstractReporter {
    synchronized Map<String, Long> now() {
      Map<String, Long> sums = new HashMap<>();
      gauges.forEach(
          (gauge, name) -> {
            if (name.contains(".catchment.")) {
              sums.merge(name.replaceAll(".*\\.", ""), (Long) gauge.getValue(), Long::sum);
            }
          });
      return sums;
    }

    @Override
    public String filterCharacters(String name) {
      return name;
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
  }
}
