package io.catchment.jobs.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.junit.jupiter.api.Test;

class JobMasterCallsTest {
  private static final Executor LATER =
      CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS);

  @Test
  void stopsWaitingWhenTheJobFails() {
    var answers =
        new JobMasterCalls(CompletableFuture.supplyAsync(() -> ended(JobStatus.FAILED), LATER));

    assertThatThrownBy(() -> answers.to(new CompletableFuture<>()))
        .isInstanceOf(ExecutionException.class)
        .hasRootCauseMessage("the job has failed");
  }

  @Test
  void stopsWaitingWhenTheJobNeverStarts() {
    var answers = new JobMasterCalls(CompletableFuture.failedFuture(new IOException("no slot")));

    assertThatThrownBy(() -> answers.to(new CompletableFuture<>()))
        .hasRootCauseMessage("the job has failed");
  }

  @Test
  void waitsForTheSavepointOfAJobThatHasStopped() throws Exception {
    var answers = new JobMasterCalls(CompletableFuture.completedFuture(ended(JobStatus.FINISHED)));

    assertThat(answers.to(CompletableFuture.supplyAsync(() -> "savepoint-1", LATER)))
        .isEqualTo("savepoint-1");
  }

  @Test
  void prefersWhatTheRequestHasToSay() throws Exception {
    var answers = new JobMasterCalls(CompletableFuture.completedFuture(ended(JobStatus.FAILED)));

    assertThat(answers.to(CompletableFuture.completedFuture("answer"))).isEqualTo("answer");
    assertThatThrownBy(() -> answers.to(CompletableFuture.failedFuture(new IOException("full"))))
        .hasRootCauseMessage("full");
  }

  private static JobResult ended(JobStatus status) {
    Throwable failure = status == JobStatus.FAILED ? new IllegalStateException("a task") : null;
    return JobResult.createFrom(
        ArchivedExecutionGraph.createSparseArchivedExecutionGraph(
            new JobID(), "shop", status, null, failure, null, 0));
  }
}
